// One day's visits, under a chart of each pet's fortnight. Days are the browser's.

import { make } from "./dom.js";
import { card } from "./visit.js";
import { count, date } from "./words.js";

const DAYS = 14;

function midnight(daysAgo) {
  const now = new Date();
  return new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
}

export async function day(home, detail) {
  const ago = Number(detail) || 0;
  const [pets, visits] = await Promise.all([
    home.pets(),
    home.visits({ since: midnight(ago + DAYS - 1).toISOString(), until: midnight(ago - 1).toISOString() }),
  ]);
  const days = Array.from({ length: DAYS }, (_, index) => midnight(ago + DAYS - 1 - index)).map((start) => ({
    start, visits: visits.filter((visit) => new Date(visit.start).toDateString() === start.toDateString()),
  }));
  const shown = days.at(-1).visits;
  const step = (label, to) => make("a", { href: `#${home.id}/visits/${to}` }, label);
  return [
    make("h2", {}, "Visits a day"),
    make("div.grid", {}, [...pets, { id: null, name: "Unknown" }].map((pet) => chart(pet, days))),
    make("h2.row.spread", {}, ago ? date(midnight(ago)) : "Today",
      make("small.row", {}, step("‹ Earlier", ago + 1), ago > 0 && step("Later ›", ago - 1))),
    shown.length ? make("div.grid", {}, shown.map((visit) => card(home, visit, pets))) : make("p.faint", {}, "No visits."),
  ];
}

function chart(pet, days) {
  const counts = days.map(({ visits }) => visits.filter((visit) => visit.pet_id === pet.id).length);
  const bars = counts.map((visits, index) => {
    const bar = make("span", { title: `${date(days[index].start)}: ${count(visits, "visit")}` });
    bar.style.height = `${(100 * visits) / Math.max(...counts, 1)}%`;
    return bar;
  });
  return make("section.card", {},
    make("div.row.spread", {}, make("h3", {}, pet.name), make("small", {}, `up to ${Math.max(...counts)} a day`)),
    make(pet.id ? "div.bars" : "div.bars.unknown", { role: "img", ariaLabel: `Visits a day: ${counts.join(", ")}` }, bars),
    make("div.row.spread", {}, [days[0], days.at(-1)].map(({ start }) => make("small", {}, date(start)))));
}
