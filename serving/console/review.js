// The visits that nobody has named, and the dogs that keep making them.

import { field, form, make, refresh, toast } from "./dom.js";
import { answers, card, thumbnail } from "./visit.js";
import { count } from "./words.js";

const SHOWN = 24;
const VISITS_PER_DOG = 12;

export async function review(home) {
  const [pets, { visits }, { dogs }] = await Promise.all([
    home.pets(),
    home("GET", `/visits?named=false&reviewed=false&limit=${SHOWN}`),
    home("GET", "/unknown-dogs"),
  ]);
  const regulars = dogs.filter((dog) => dog.visits.length > 1);
  return [
    make("h2", {}, "Who was this?"),
    make("p.faint", {}, visits.length ? "Your answers help the bowl to know them next time." : "Nothing to review."),
    make("div.grid", {}, visits.map((visit) => card(home, visit, pets, answers(home, visit, pets)))),
    regulars.length > 0 && [make("h2", {}, "A new dog?"), regulars.map((dog) => regular(home, dog))],
  ];
}

function regular(home, dog) {
  const visits = dog.visits.slice(0, VISITS_PER_DOG);
  const ticks = visits.map((visit) => make("input", { type: "checkbox", checked: true, value: visit.id }));
  const adopt = async ({ name }) => {
    const pet = await home("POST", "/pets", { name, visits: ticks.filter((t) => t.checked).map((t) => t.value) });
    toast(`${pet.name} is enrolled.`);
    refresh();
  };
  return make("section.card", {},
    make("p", {}, `${count(dog.visits.length, "visit")} look like one dog. Untick any that are not.`),
    make("div.row", {}, visits.map((visit, index) => make("label.photo", {}, thumbnail(home, visit), ticks[index]))),
    form(adopt, field("name", "Its name"), make("button.main", {}, "Enrol from these visits")));
}
