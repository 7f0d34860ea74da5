"use strict";

function showTiles(rows) {
  const count = (test) => rows.filter(test).length;
  const tile = (number, label, href) =>
    element("li", { class: "card" }, element("strong", {}, number), number && href ? element("a", { href }, label) : label);
  const failed = ["error", "no_speech"].map((status) => [count((row) => row.status === status), status]);
  const unnamed = count((row) => !row.pupil_key);
  refill(
    byId("tiles"),
    tile(new Set(rows.map((row) => row.pupil_key).filter(Boolean)).size, "pupils"),
    tile(rows.length, "readings", links.all),
    tile(count(needsListening), "need a listen", "review"),
    failed.map(([number, status]) => number > 0 && tile(number, STATUSES[status].toLowerCase(), links.all + hashOf({ status }))),
    unnamed > 0 && tile(unnamed, "without a name", links.all + hashOf({ status: UNNAMED })),
  );
}

openClassPage(async ({ name, rubric }) => {
  document.title = byId("name").textContent = name;
  const showPupils = pupilListing(byId("pupils"), rubric, links);
  const refresh = async () => {
    const rows = await fetched(`${CLASS}/readings`);
    byId("empty").hidden = rows.length > 0;
    byId("tiles").hidden = byId("export").hidden = !rows.length;
    showTiles(rows);
    showPupils(rows);
  };
  await refresh();
  return refresh;
});
byId("export").onclick = () => attempt(() => download(`${CLASS}/export`, `${byId("name").textContent}.csv`));
