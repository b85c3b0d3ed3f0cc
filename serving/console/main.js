// Signs in, and shows the page that the address names: #fleet, or #<household>/<page>[/<detail>].

import { call, forgetKey, household, keepKey, storedKey } from "./api.js";
import { day } from "./day.js";
import { button, field, form, make, refresh } from "./dom.js";
import { fleet } from "./fleet.js";
import { pets } from "./pets.js";
import { review } from "./review.js";
import { settings } from "./settings.js";
import { tryAPhoto } from "./try.js";

const PAGES = { visits: ["Visits", day], review: ["Review", review], pets: ["Pets", pets],
  try: ["Try a photo", tryAPhoto], settings: ["Settings", settings] };

function signIn(problem) {
  const enter = ({ key, stay }) => {
    keepKey(key.trim(), stay);
    refresh();
  };
  return [
    make("h2", {}, "Sign in"),
    form(enter, field("key", "Your key", { type: "password", pattern: "[ -~]+", autocomplete: "current-password" }),
      make("button.main", {}, "Sign in"),
      make("label", {}, make("input", { type: "checkbox", name: "stay" }), " Stay signed in on this device")),
    problem && make("p.warn", { role: "alert" }, problem),
  ];
}

async function screen() {
  if (!storedKey()) return { content: signIn() };
  const me = await call("GET", "me");
  if (me.role === "bowl") throw Object.assign(new Error("that is a bowl's key; use an owner's"), { status: 401 });
  const [asked, wanted, detail] = location.hash.slice(1).split("/");
  const name = me.household ?? (wanted && asked);
  const who = [name && `${name} · `, !me.household && name && [make("a", { href: "#fleet" }, "Fleet"), " · "],
    button("Sign out", () => (forgetKey(), refresh()), ".bare")];
  if (!name) return { who, content: await fleet() };
  const page = Object.hasOwn(PAGES, wanted) ? wanted : "visits";
  const links = Object.entries(PAGES).map(([path, [title]]) =>
    make("a", { href: `#${name}/${path}`, ariaCurrent: path === page ? "page" : null }, title));
  const content = await PAGES[page][1](household(name), detail).catch((error) => make("p.warn", {}, error.message));
  return { who, links, content };
}

let latest;
async function show() {
  const mine = (latest = screen().catch((error) => {
    if (error.status === 401) forgetKey();
    return { content: error.status === 401 ? signIn(error.message) : make("p.warn", {}, error.message) };
  }));
  const { who, links, content } = await mine;
  if (mine !== latest) return;
  document.querySelector("dialog").close();
  for (const [selector, children] of [["#who", who], ["nav", links], ["main", content]]) {
    document.querySelector(selector).replaceChildren(...make("div", {}, children).childNodes);
  }
}

addEventListener("hashchange", show);
show();
