// What the pipeline makes of any photo. Nothing is stored.

import { dropZone, make, picture } from "./dom.js";
import { NO_VERDICT, STAGES, WHY_UNKNOWN } from "./words.js";

export async function tryAPhoto(home) {
  const result = make("div", { role: "status" });
  const look = async ([file]) => {
    const { rejected, faces } = await home("POST", "/identify", file);
    const looks = (await home("POST", "/emotion?heat_map=true", file)).faces.filter((face) => !face.rejected);
    result.replaceChildren(
      ...(faces.length ? faces : [{ rejected }]).map((face) => make("h2", {}, verdict(face))),
      picture(".overlay", "The photo, with what was found in it", () => home("POST", "/overlay", file)),
      ...looks.map(expression),
    );
  };
  return [dropZone("Drop a photo here, or tap to choose. It is not stored.", false, look), result];
}

const expression = ({ looks, heat_map }) =>
  make("section.card", {}, make("h3", {}, looks ? `Looks ${looks}` : "No clear look"),
    make("img", { alt: "Where the model looked", src: `data:image/jpeg;base64,${heat_map}` }), make("p.faint", {}, NO_VERDICT));

function verdict({ rejected, pet, similarity, why_unknown }) {
  if (rejected) return `Refused at ${rejected}: ${STAGES[rejected]}.`;
  return pet ? `${pet} (similarity ${similarity.toFixed(2)})` : `Unknown. ${WHY_UNKNOWN[why_unknown]}`;
}
