// Filters as `--where` takes them. A pick maps each field to its ticked values or to a range.

const quoted = (values) =>
  `"${values.map((value) => value.replace(/[\\"^$.*+?()[\]{}|]/g, "\\$&")).join("|")}"`;

export const equals = (field, ...values) => `${field} = ${quoted(values)}`;

export function allOf(...filters) {
  const given = filters.filter(Boolean);
  return given.length === 1 ? given[0] : given.map((own) => `(${own})`).join(" & ");
}

export const readPick = (text) => JSON.parse(text || "{}");

export const filterOfPick = (pick) =>
  Object.entries(pick).map(([field, own]) =>
    Array.isArray(own) ? equals(field, ...own) : `${field} >= ${own.low} & ${field} <= ${own.high}`,
  ).join(" & ");

export const describePick = (pick) =>
  Object.entries(pick).map(([field, own]) =>
    `${field} ${Array.isArray(own) ? own.join(", ") : `${own.low} to ${own.high}`}`);

// The names in the address of a subcorpus's pick and of its typed filter.
export const FOCUS = { pick: "pick", typed: "where" };
export const AGAINST = { pick: "against_pick", typed: "against" };

export const filterOf = (state, names) =>
  allOf(filterOfPick(readPick(state[names.pick])), state[names.typed]);

// `drill` is what a click on a chart or a document added.
export const whereOf = (state) => allOf(filterOf(state, FOCUS), state.drill);

// The filter for one group of a trend.
export function filterOfGroup(field, bin, label) {
  if (!bin) return equals(field, label);
  const between = (low, high) => `${field} >= ${low} & ${field} <= ${high}`;
  if (bin === "quarter") {
    const [year, quarter] = label.split("-Q");
    const month = (own) => `${year}-${String(3 * quarter - own).padStart(2, "0")}`;
    return between(month(2), month(0));
  }
  if (bin === "month" || bin === "year") return between(label, label);
  return `${field} >= ${label} & ${field} < ${Number(label) + Number(bin)}`;
}
