// One visit: its card, its explanation, and the buttons that correct it.

import { button, make, picture, refresh, table, toast } from "./dom.js";
import { NO_VERDICT, STAGES, WHY_UNKNOWN, clock, count, date, length } from "./words.js";

export const thumbnail = (home, visit) =>
  picture(".thumbnail", "The visit's best frame", () => home("GET", `/visits/${visit.id}/thumbnail`));

export const card = (home, visit, pets, ...more) =>
  make("article.card", {}, button(summary(home, visit), () => explain(home, visit.id, pets), ".bare"), more);

export function answers(home, visit, pets) {
  const say = (pet) => async () => {
    await home("PATCH", `/visits/${visit.id}`, { pet_id: pet?.id ?? null });
    toast(pet ? `Marked as ${pet.name}.` : "Marked as not yours.", undo(home, visit));
    refresh();
  };
  return make("div.row", {}, pets.map((pet) => button(pet.name, say(pet), pet.id === visit.pet_id ? ".main" : "")),
    button("Not ours", say(null)));
}

const undo = (home, visit) => button("Undo", async () => {
  await home("DELETE", `/visits/${visit.id}/correction`);
  toast("Undone.");
  refresh();
});

const summary = (home, visit) =>
  make("span.visit", {}, thumbnail(home, visit), make("span", {},
    make("h3", {}, visit.pet ?? (visit.review ? "Not ours" : "Unknown"), visit.review && make("small", {}, " ✓")),
    make("p", {}, `${clock(visit.start)} · ${length(visit)}`),
    make("small", {}, `${date(visit.start)} · ${visit.bowl}`)));

async function explain(home, id, pets) {
  const visit = await home("GET", `/visits/${id}`);
  const { nearest, runner_up, threshold } = visit.best;
  const score = (candidate) => `${candidate.pet}, ${candidate.similarity.toFixed(2)}`;
  const standing = visit.corrections.findLast((correction) => !correction.undone_at);
  const dialog = document.querySelector("dialog");
  dialog.replaceChildren(
    summary(home, visit),
    make("p", {}, WHY_UNKNOWN[visit.why_unknown]),
    table([
      ["Frames", visit.frames],
      ...Object.entries(visit.rejections).map(([stage, frames]) => [`… ${STAGES[stage]}`, count(frames, "frame")]),
      nearest && ["Most like", score(nearest)],
      runner_up && ["Next", score(runner_up)],
      ["A name needs", threshold.toFixed(2)],
      visit.emotion && ["Looks", visit.emotion],
      standing && ["Answered", `${date(standing.made_at)} ${clock(standing.made_at)} ${standing.made_by ?? ""}`],
    ]),
    visit.emotion ? make("p.faint", {}, NO_VERDICT) : "",
    make("h3", {}, "Who was it?"),
    answers(home, visit, pets),
    make("div.row.spread", {}, button("Close", () => dialog.close()), visit.review && undo(home, visit)),
  );
  dialog.showModal();
}
