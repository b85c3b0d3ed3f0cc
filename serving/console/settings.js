// Consent, exports, keys and erasure.

import { button, make, refresh, table, toast } from "./dom.js";
import { date } from "./words.js";

export async function settings(home) {
  const [{ training }, { keys }] = await Promise.all([home("GET", ""), home("GET", "/keys")]);
  const download = (format) => async () => {
    const href = URL.createObjectURL(await home("GET", `/visits.${format}`));
    make("a", { href, download: `${home.id}-visits.${format}` }).click();
  };
  const revoke = (key) => async () => {
    if (confirm("Whatever uses this key will stop working. Revoke it?")) await home("DELETE", `/keys/${key.id}`).then(refresh);
  };
  const erase = async () => {
    if (prompt(`This erases everything, for good. Type ${home.id} to go on.`) !== home.id) return;
    alert(`Erased. Your receipt is ${(await home("DELETE", "")).id}`);
    location.hash = "";
  };
  const consent = () => home("PATCH", "", { training: !training }).then(() => (toast("Saved."), refresh()));
  return [
    make("h2", {}, "Training"),
    make("p", {}, training ? "Your pets' photos help to train better models." : "Your pets' photos are not used for training."),
    button(training ? "Stop using our photos" : "Allow training on our photos", consent),
    make("h2", {}, "Export every visit"),
    make("div.row", {}, button("CSV", download("csv")), button("Parquet", download("parquet"))),
    make("h2", {}, "Keys"),
    table(keys.map((key) => [key.bowl ? `Bowl ${key.bowl}` : "Owner", date(key.created_at), button("Revoke", revoke(key))])),
    make("h2", {}, "Leave"),
    button("Erase this household", erase, ".danger"),
  ];
}
