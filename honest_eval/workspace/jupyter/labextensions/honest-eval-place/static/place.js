// Opens a notebook at the student's place: the cell that a link names, after a reload the cell
// that was selected, and otherwise the cell that the server names. An address cannot do that:
// JupyterLab drops its "#cell" on a reload, and when an older tab is still open.
{
  const LOOKS = 15, PAUSE_MS = 200;
  const keep = (path, id) => sessionStorage.setItem(`place:${path}`, id);

  const ask = (app, what, path) =>
    fetch(`${app.serviceManager.serverSettings.baseUrl}course/${what}/${encodeURIComponent(path)}`);

  // Only for the lesson in front, since each kernel with its libraries takes 200 MB.
  async function warm(app, panel) {
    await panel.sessionContext.ready;
    if (app.shell.currentWidget === panel) ask(app, "warm", panel.context.path);
  }

  async function place(app, path) {
    const kept = sessionStorage.getItem(`place:${path}`);
    if (kept) return kept;
    const reply = await ask(app, "place", path);
    return reply.ok ? (await reply.json()).cell : null;
  }

  // The cells above are still finding their heights, so look again until the student takes over.
  async function show(notebook, index) {
    let touched = false;
    for (const type of ["wheel", "keydown", "pointerdown"]) {
      addEventListener(type, () => (touched = true), {capture: true, once: true});
    }
    for (let look = 0; look < LOOKS && !touched && !notebook.isDisposed; look++) {
      notebook.activeCellIndex = index;
      notebook.scrollToItem(index, "center");
      await new Promise(resolve => setTimeout(resolve, PAUSE_MS));
    }
  }

  async function follow(app, panel) {
    await panel.revealed;
    const notebook = panel.content, path = panel.context.path, id = await place(app, path);
    const index = notebook.widgets.findIndex(cell => cell.model.id === id);
    notebook.activeCellChanged.connect((_, cell) => cell && keep(path, cell.model.id));
    if (index > 0) show(notebook, index);
  }

  function noteLink({target}) {
    const link = target.closest?.("a[href*='#cell-id=']");
    if (link) keep(link.pathname.split("/").pop(), link.hash.replace("#cell-id=", ""));
  }

  const plugin = {
    id: "honest-eval-place:plugin",
    autoStart: true,
    activate(app) {
      const seen = new WeakSet();
      addEventListener("click", noteLink, {capture: true});
      app.shell.currentChanged.connect((_, {newValue: panel}) => {
        if (!panel?.content?.scrollToItem) return;
        warm(app, panel);
        if (seen.has(panel)) return;
        seen.add(panel);
        follow(app, panel);
      });
    },
  };

  // What JupyterLab asks of a prebuilt extension. This one imports nothing, so it needs no build.
  (window._JUPYTERLAB ??= {})["honest-eval-place"] = {
    init() {},
    get: async () => () => ({__esModule: true, default: plugin}),
  };
}
