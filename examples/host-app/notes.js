const sidebar = document.querySelector("gatehouse-sidebar");
const note = document.getElementById("note");

// Called at the start, and again whenever the token is about to expire or is refused.
sidebar.getToken = async () => {
  const response = await fetch("/token");
  if (!response.ok) throw new Error("the notes app could not issue a token");
  return response.text();
};

const page = { kind: "PAGE", ref: "release-plan", title: "Release plan", content: note.innerText };
sidebar.contextRefs = [page];

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  if (!note.contains(selection.anchorNode)) return; // A click in the sidebar keeps what was selected.
  const content = selection.toString().trim();
  const title = content.length > 24 ? `${content.slice(0, 24)}…` : content;
  sidebar.contextRefs = content ? [page, { kind: "SELECTION", ref: "release-plan#selection", title, content }] : [page];
});
