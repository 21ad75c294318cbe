// Typeset what arithmatex has marked. A bad formula stays as typed and is logged as an error.
for (const element of document.querySelectorAll(".arithmatex")) {
  const source = element.textContent.trim();
  try {
    katex.render(source.slice(2, -2), element, { displayMode: source.startsWith("\\[") });
  } catch (error) {
    element.textContent = source;
    console.error(`TeX error in ${source}: ${error.message}`);
  }
}
