// The key travels in a header and never in a cookie, so another site cannot make the browser use it.

const STORED = "bowlsight-key";
const ATTEMPTS = 4;

export const storedKey = () => sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED);

export function keepKey(key, forGood) {
  (forGood ? localStorage : sessionStorage).setItem(STORED, key);
}

export function forgetKey() {
  sessionStorage.removeItem(STORED);
  localStorage.removeItem(STORED);
}

export async function call(method, path, body, attempt = 1) {
  const headers = { Authorization: `Bearer ${storedKey()}` };
  const isJson = body?.constructor === Object;
  if (isJson) headers["Content-Type"] = "application/json";
  const response = await fetch(`../v1/${path}`, { method, headers, body: isJson ? JSON.stringify(body) : body });
  if (response.headers.has("Retry-After") && attempt < ATTEMPTS) {
    await new Promise((resume) => setTimeout(resume, 1000 * response.headers.get("Retry-After")));
    return call(method, path, body, attempt + 1);
  }
  const content = await (response.headers.get("Content-Type")?.includes("json") ? response.json() : response.blob());
  if (!response.ok) throw Object.assign(new Error(content.detail ?? response.statusText), { status: response.status });
  return content;
}

export function household(name) {
  const home = (method, path, body) => call(method, `households/${encodeURIComponent(name)}${path}`, body);
  home.id = name;
  home.pets = async () => (await home("GET", "/pets")).pets;
  home.visits = async (filter) => {
    const visits = [];
    for (let page = {}; page; ) {
      const answer = await home("GET", `/visits?${new URLSearchParams({ ...filter, ...page, limit: 500 })}`);
      visits.push(...answer.visits);
      page = answer.next && { after: answer.next };
    }
    return visits;
  };
  return home;
}
