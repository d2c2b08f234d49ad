// The page's address holds the filters and the chosen remark, so that links and history work. A
// remark is named by its place, and so keeps its address when the report is made again.

const FILTERS = ["search", "outcome", "pass", "reason"];

// What made the latest entry of the history. A run of typing or of arrow keys makes only one.
let latestCause = null;

function giveAddresses(remarks) {
  const seen = new Map();
  for (const remark of remarks.toSorted((a, b) => (a.text > b.text) - (a.text < b.text))) {
    const place = `${remark.place}:${remark.column}`;
    seen.set(place, (seen.get(place) ?? 0) + 1);
    remark.address = seen.get(place) > 1 ? `${place}:${seen.get(place)}` : place;
  }
}

function writeAddress(remark, cause = null) {
  const members = [["at", remark?.address], ...FILTERS.map((id) => [id, byId(id).value])];
  const query = new URLSearchParams(members.filter(([, value]) => value)).toString();
  const hash = `#${query.replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
  if (hash === location.hash) return;
  history[cause && cause === latestCause ? "replaceState" : "pushState"](null, "", hash);
  latestCause = cause;
}

// Sets the filters, and returns the address of the remark, or null.
function readAddress() {
  const query = new URLSearchParams(location.hash.slice(1));
  latestCause = null;
  for (const id of FILTERS) {
    byId(id).value = query.get(id) ?? "";
    // Another build's link may name a reason that this one lacks.
    if (byId(id).selectedIndex < 0) byId(id).value = "";
  }
  return query.get("at");
}
