"use strict";

const isHidden = (path) => path.split("/").some((part) => /^(\.|~\$|__MACOSX$|Thumbs\.db$|desktop\.ini$)/i.test(part));

function chosenFiles(files) {
  return files.map((file) => ({ file, path: file.webkitRelativePath || file.name })).filter(({ path }) => !isHidden(path));
}

// Each file of a drop with its path, from all of its folders.
async function droppedFiles({ items }) {
  // A drop can be read only while its event lasts, so this comes before any wait.
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = await Promise.all(dropped.map(([entry, file]) => (entry?.isDirectory ? filesUnder(entry) : chosenFiles([file]))));
  return found.flat();
}

async function filesUnder(entry) {
  if (isHidden(entry.name)) return [];
  if (entry.isFile) {
    // One that cannot be read is listed all the same, and is then refused as empty.
    const file = await new Promise((resolve) => entry.file(resolve, () => resolve(new File([], entry.name))));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const [reader, children] = [entry.createReader(), []];
  // A folder is read a hundred entries at a time.
  for (let part; (part = await new Promise(reader.readEntries.bind(reader))).length; ) children.push(...part);
  return (await Promise.all(children.map(filesUnder))).flat();
}
