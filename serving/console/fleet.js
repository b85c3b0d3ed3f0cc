// The operator's page.

import { call } from "./api.js";
import { field, form, make, table } from "./dom.js";
import { STAGES, clock, count, date } from "./words.js";

export async function fleet() {
  const [{ release, backlog, last_day, links }, { households }] = await Promise.all([
    call("GET", "overview"), call("GET", "households?limit=30"),
  ]);
  const open = ({ name }) => (location.hash = `${name}/visits`);
  const create = ({ name }) => call("PUT", `households/${encodeURIComponent(name)}`).then(() => open({ name }));
  return [
    make("h2", {}, "Fleet"),
    make("section.card", {}, table([
      ["Live release", make("code", {}, release)],
      ["Inbox", count(backlog.uploads, "upload") + (backlog.oldest ? `, since ${date(backlog.oldest)} ${clock(backlog.oldest)}` : "")],
      ["Open", make("span.row", {}, Object.entries({ ...links, API: "../docs" }).map(([name, href]) => make("a", { href }, name)))],
    ])),
    make("h2", {}, "The last 24 hours"),
    last_day.length ? last_day.map(funnel) : make("p.faint", {}, "No visits."),
    make("h2", {}, "Households"),
    make("p.row", {}, households.map(({ id }) => make("a", { href: `#${id}/visits` }, id))),
    make("div.row", {}, form(open, field("name", "Household"), make("button", {}, "Open")),
      form(create, field("name", "New household"), make("button", {}, "Create"))),
  ];
}

function funnel({ release, visits, unknown, corrected, frames, rejections }) {
  let left = frames;
  const row = (label) => [label, make("meter", { max: frames, value: left }), left.toLocaleString()];
  const rows = [row("Frames")];
  for (const stage of Object.keys(STAGES)) {
    left -= rejections[stage];
    rows.push(row(`past ${stage}`));
  }
  return make("section.card", {},
    make("h3", {}, make("code", {}, release)),
    make("p", {}, `${count(visits, "visit")}: ${unknown} unknown, ${corrected} corrected by owners`),
    table(rows));
}
