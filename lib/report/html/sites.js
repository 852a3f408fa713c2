// The table of sites, and under it the one that is chosen.

const MOST_PRINTED_SITES = 10;

/** @param {Site} site */
function siteLink(site) {
  const show = () => {
    choose({ site });
    document.getElementById("site")?.focus();
    document.getElementById("site")?.scrollIntoView();
  };
  return button("button.link.name", {}, show, site.name);
}

/** @returns {Column<Site>[]} */
const siteColumns = () => [
  {
    title: "Site",
    value: (site) => site.name,
    show: (site) =>
      html(
        "button.link.name",
        {
          type: "button",
          id: `site-${sites.indexOf(site)}`,
          "data-site": sites.indexOf(site),
          "aria-current": site === chosen.site,
          tabindex: site === chosen.site ? 0 : -1,
        },
        site.name,
      ),
  },
  WHERE_COLUMN,
  numberColumn(
    "Share",
    (site) => site.share,
    (share) => meter(share, percent(share)),
  ),
  numberColumn(
    "Speedup",
    (site) => predictionOf(site).speedup,
    (speedup) => tag("strong", times(speedup)),
  ),
  {
    title: "Range",
    numeric: true,
    minor: true,
    value: (site) => predictionOf(site).low,
    show: (site) => tag("span.note", range(predictionOf(site))),
  },
  { title: "Schedule", minor: true, value: (site) => predictionOf(site).schedule },
  { title: "Limited by", minor: true, value: (site) => limitOf(predictionOf(site)) },
  {
    title: "Dependences",
    minor: true,
    value: verdictOf,
    show: (site) => verdictBadge(verdictOf(site)),
  },
  { title: "Advice", value: (site) => adviceBadge(site).textContent ?? "", show: adviceBadge },
];

/**
 * A click anywhere in a row chooses its site, and the arrow keys move between rows.
 * @param {HTMLElement} list
 */
function makeRowsChoosable(list) {
  /** @type {(row: Element | null | undefined) => void} */
  const chooseRow = (row) => {
    const link = row?.querySelector("[data-site]");
    if (!(link instanceof HTMLElement)) return;
    link.focus();
    choose({ site: sites[Number(link.dataset.site)] });
  };
  /** @type {(event: Event) => Element | null} */
  const rowOf = ({ target }) => (target instanceof Element ? target.closest("tbody tr") : null);
  list.addEventListener("click", (event) => chooseRow(rowOf(event)));
  list.addEventListener("keydown", (event) => {
    const row = rowOf(event);
    const next = {
      ArrowDown: row?.nextElementSibling,
      ArrowUp: row?.previousElementSibling,
      Home: row?.parentElement?.firstElementChild,
      End: row?.parentElement?.lastElementChild,
    }[event.key];
    if (!next) return;
    event.preventDefault();
    chooseRow(next);
  });
}

function sitesSection() {
  if (!suitability) return null;
  const list = sortableTable("Sites", siteColumns(), sites);
  const details = html("div", { id: "site", tabindex: -1 });
  const showChosen = () => refill(details, siteDetails(chosen.site));
  makeRowsChoosable(list.element);
  redraws.push(list.redraw);
  follow(showChosen);
  // Paper cannot be clicked, so it gets the longest sites too.
  addEventListener("beforeprint", () => {
    const printed = sites.filter((site, i) => i < MOST_PRINTED_SITES || site === chosen.site);
    refill(details, printed.map(siteDetails));
  });
  addEventListener("afterprint", showChosen);
  return section("sites", "Sites", tag("div.card.flush.choosable", list.element), details);
}
