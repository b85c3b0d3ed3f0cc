// The API's codes, in an owner's words.

export const WHY_UNKNOWN = {
  no_usable_face: "No frame showed a face clearly enough.",
  nothing_enrolled: "No pet had any photos yet.",
  below_threshold: "It did not look enough like any of your pets.",
  close_call: "It looked about as much like one pet as another.",
  pet_not_comparable: "One of your pets could not be compared.",
  pet_seen_beside: "The pet that it looks like was seen beside it.",
  outvoted: "A frame looked like one of your pets, but the clearest ones did not.",
  not_ours: "You said that this is not one of yours.",
};

export const STAGES = {
  quality: "too blurred or too dark",
  detection: "no dog's face",
  eyes: "eyes not in view",
  structure: "not facing the camera",
  alignment: "face partly out of the picture",
  pose: "head turned away",
};

export const NO_VERDICT = "“Looks” describes a face, as a model sees it. It is no verdict on how your dog feels or fares.";

export const count = (number, thing) => `${number.toLocaleString()} ${thing}${number === 1 ? "" : "s"}`;
export const clock = (time) => new Date(time).toLocaleTimeString([], { hour: "numeric", minute: "2-digit" });
export const date = (time) => new Date(time).toLocaleDateString([], { weekday: "short", day: "numeric", month: "short" });

export function length(visit) {
  const seconds = Math.round((new Date(visit.end) - new Date(visit.start)) / 1000);
  return seconds < 1 ? "a glimpse" : seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;
}
