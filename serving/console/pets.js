// Pets and their photos.

import { button, dropZone, field, form, make, picture, refresh, toast } from "./dom.js";

const notes = new Map(); // what was said of each pet's latest upload, kept over a redraw

export async function pets(home) {
  const all = await home.pets();
  const add = ({ name }) => home("POST", "/pets", { name }).then(refresh);
  return [
    await Promise.all(all.map((pet) => petCard(home, pet, all))),
    make("h2", {}, "Add a pet"),
    form(add, field("name", "Name"), make("button.main", {}, "Add")),
  ];
}

async function petCard(home, pet, all) {
  const path = `/pets/${pet.id}`;
  const { photos } = await home("GET", `${path}/photos`);
  const rename = async () => {
    const name = prompt("New name", pet.name);
    if (name) await home("PATCH", path, { name }).then(refresh);
  };
  const erase = async () => {
    if (!confirm(`Erase ${pet.name}, with every photo and visit? This cannot be undone.`)) return;
    toast(`Erased. Receipt ${(await home("DELETE", path)).id}`);
    refresh();
  };
  const twins = all.filter((other) => pet.hard_to_tell_from.includes(other.id));
  return make("section.card", { ariaLabel: pet.name },
    make("div.row.spread", {}, make("h3", {}, pet.name),
      make("div.row", {}, button("Rename", rename), button("Erase", erase, ".danger"))),
    !pet.recognisable && make("p.warn", {}, "Add three or more photos, from different days."),
    twins.map((twin) => make("p.warn", {}, `Hard to tell from ${twin.name}: expect more unknown visits.`)),
    make("div.row", {}, photos.map((photo) => photoTile(home, `${path}/photos/${photo.id}`))),
    dropZone("Drop photos here, or tap to choose", true, (files) => enrol(home, pet, files)),
    notes.get(pet.id));
}

function photoTile(home, path) {
  const remove = Object.assign(button("×", () => home("DELETE", path).then(refresh)), { ariaLabel: "Remove photo" });
  return make("div.photo", {}, picture(".thumbnail", "An enrolled photo", () => home("GET", `${path}/thumbnail`)), remove);
}

async function enrol(home, pet, files) {
  const said = [];
  for (const [index, file] of files.entries()) {
    toast(`Looking at photo ${index + 1} of ${files.length}…`);
    const body = new FormData();
    body.append("photos", file);
    const { photos: [outcome] } = await home("POST", `/pets/${pet.id}/photos`, body)
      .catch((error) => ({ photos: [{ reason: error.message }] }));
    said.push({ name: file.name, ...outcome });
  }
  notes.set(pet.id, said.flatMap(({ name, accepted, reason, warnings }) =>
    (accepted ? warnings.map((warning) => `added, but ${warning}`) : [`not added: ${reason}`])
      .map((text) => make("p.warn", {}, `${name}: ${text}`))));
  toast(`${said.filter((outcome) => outcome.accepted).length} of ${files.length} added.`);
  refresh();
}
