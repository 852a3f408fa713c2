// The table of sites, and under it the one that is chosen.

const MOST_PRINTED_SITES = 10;

/** @param {Site} site */
function siteLink(site) {
  const visit = () => {
    choose({ site });
    goTo(document.getElementById("site"));
  };
  return button("button.link.name", {}, visit, site.name);
}

/** @type {Column<Site>} */
const VERDICT_COLUMN = {
  title: "Dependences",
  secondary: true,
  value: verdictOf,
  show: (site) => verdictBadge(verdictOf(site)),
};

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
  {
    ...WHERE_COLUMN,
    value: (site) => where(placeOf(site)),
    show: (site) => placeTag(placeOf(site)),
  },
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
  { title: "Limited by", secondary: true, value: (site) => limitOf(predictionOf(site)) },
  ...(triedPlan ? [] : [VERDICT_COLUMN]),
  {
    title: triedPlan ? "Plan" : "Advice",
    value: (site) => adviceBadge(site).textContent ?? "",
    show: adviceBadge,
  },
];

/**
 * A click anywhere in a row chooses its site, and the arrow keys move between rows.
 * @param {HTMLElement} list
 */
function makeRowsChoosable(list) {
  /** @type {(row: Element | null | undefined, amends: boolean) => void} */
  const chooseRow = (row, amends) => {
    const link = row?.querySelector("[data-site]");
    if (!(link instanceof HTMLElement)) return;
    link.focus();
    choose({ site: sites[Number(link.dataset.site)] }, amends);
  };
  /** @type {(event: Event) => Element | null} */
  const rowOf = ({ target }) => (target instanceof Element ? target.closest("tbody tr") : null);
  list.addEventListener("click", (event) => chooseRow(rowOf(event), false));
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
    chooseRow(next, true);
  });
}

function sitesSection() {
  if (!suitability) return null;
  const list = sortableTable("Sites", siteColumns(), sites);
  const details = html("div", { id: "site" });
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
  return section(
    "sites",
    "Sites",
    triedPlan &&
      note(`These speedups are predicted from the serial run. The plan goes by what was measured.`),
    tag("div.card.flush.choosable", list.element),
    details,
  );
}
