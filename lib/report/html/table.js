// Tables that sort by any column.

const ALPHABET = new Intl.Collator("en", { numeric: true });

/**
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 * @returns {{element: HTMLElement, redraw: () => void}}
 */
function sortableTable(label, columns, rows) {
  /** @type {Column<Row> | undefined} */
  let sorted;
  let falling = false;
  /** @type {(column: Column<Row>) => string} */
  const classes = ({ numeric, minor, secondary }) =>
    (numeric ? ".number" : "") + (minor ? ".minor" : "") + (secondary ? ".secondary" : "");
  /** @type {(first: Row, second: Row) => number} */
  const compare = (first, second) => {
    const [a, b] = [sorted?.value(first) ?? 0, sorted?.value(second) ?? 0];
    const order = sorted?.numeric ? Number(a) - Number(b) : ALPHABET.compare(`${a}`, `${b}`);
    return falling ? -order : order;
  };
  /** @type {(row: Row) => HTMLElement[]} */
  const cells = (row) =>
    columns.map((column) =>
      tag(`td${classes(column)}`, column.show ? column.show(row) : `${column.value(row)}`),
    );
  const body = tag("tbody");
  const heads = columns.map((column) => {
    const sort = () => {
      falling = sorted === column ? !falling : Boolean(column.numeric);
      sorted = column;
      redraw();
    };
    return html(`th${classes(column)}`, { scope: "col" }, button("button", {}, sort, column.title));
  });
  const redraw = () => {
    for (const [i, head] of heads.entries())
      head.ariaSort = columns[i] !== sorted ? null : falling ? "descending" : "ascending";
    refill(
      body,
      (sorted ? [...rows].sort(compare) : rows).map((row) => tag("tr", cells(row))),
    );
  };
  redraw();
  const whole = html("table", { "aria-label": label }, tag("thead", tag("tr", heads)), body);
  return { element: tag("div.scroll", whole), redraw };
}

/** @type {<Row>(label: string, columns: Column<Row>[], rows: Row[]) => HTMLElement} */
const table = (label, columns, rows) => sortableTable(label, columns, rows).element;

/** @type {<Row>(title: string, value: (row: Row) => number, show: (value: number) => Content) => Column<Row>} */
const numberColumn = (title, value, show) => ({
  title,
  numeric: true,
  value,
  show: (row) => show(value(row)),
});

/** @type {<Row>(title: string, value: (row: Row) => string) => Column<Row>} */
const nameColumn = (title, value) => ({
  title,
  value,
  show: (row) => tag("span.name", value(row)),
});

/** @type {Column<Place>} */
const WHERE_COLUMN = { title: "Where", minor: true, value: where, show: placeTag };
