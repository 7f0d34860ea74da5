"use strict";

openClassPage(async ({ rubric }) => {
  const show = readingListing(byId("recordings"), rubric, links, "Readings");
  const refresh = async () => show(await fetched(`${CLASS}/readings`));
  await refresh();
  return refresh;
});
