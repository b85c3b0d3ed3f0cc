// Pages are built from nodes and never from strings of HTML, so a name is always text.

export function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const refresh = () => dispatchEvent(new Event("hashchange"));

let fading;
export function toast(text, extra) {
  const box = document.getElementById("toast");
  box.replaceChildren(make("span", {}, text), extra ?? "");
  clearTimeout(fading);
  fading = setTimeout(() => box.replaceChildren(), 8000);
}

export function button(label, action, style = "") {
  const onclick = async () => {
    element.disabled = true;
    await guarded(action);
    element.disabled = false;
  };
  const element = make(`button${style}`, { type: "button", onclick }, label);
  return element;
}

export function form(action, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    guarded(() => action(Object.fromEntries(new FormData(event.target))));
  };
  return make("form.row", { onsubmit }, children);
}

export const field = (name, label, more) => make("input", { name, placeholder: label, ariaLabel: label, required: true, ...more });

export const table = (rows) =>
  make("table", {}, rows.filter(Boolean).map(([head, ...cells]) =>
    make("tr", {}, make("th", {}, head), cells.map((cell) => make("td", {}, cell)))));

export function dropZone(label, multiple, take) {
  const give = (files) => files.length && guarded(() => take([...files]));
  const input = make("input", { type: "file", accept: "image/*,.heic", multiple, onchange: () => give(input.files) });
  const zone = make("label.drop", {}, label, input);
  zone.ondragover = zone.ondragleave = zone.ondrop = (event) => {
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") give(event.dataTransfer.files);
  };
  return zone;
}

// An <img> cannot send the key, so each picture is fetched when it scrolls into view.
export function picture(style, alt, fetchIt) {
  const image = make(`img${style}`, { alt: "", onload: () => URL.revokeObjectURL(image.src) });
  const watcher = new IntersectionObserver(([seen]) => {
    if (!seen.isIntersecting) return;
    watcher.disconnect();
    fetchIt().then((blob) => Object.assign(image, { src: URL.createObjectURL(blob), alt }), () => {});
  });
  watcher.observe(image);
  return image;
}

async function guarded(action) {
  try {
    await action();
  } catch (error) {
    document.querySelector("dialog").close();
    toast(error.message);
  }
}
