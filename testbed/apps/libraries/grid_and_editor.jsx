import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { basicSetup, EditorView } from "codemirror";

ModuleRegistry.registerModules([AllCommunityModule]);
const [grid, editor] = [0, 1].map(() => root.appendChild(document.createElement("div")));
grid.style.height = "300px";

createGrid(grid, {
  rowSelection: { mode: "multiRow" },
  columnDefs: [{ field: "boat" }, { field: "price", editable: true }],
  rowData: Array.from({ length: 200 }, (_, it) => ({ boat: `Boat ${it}`, price: it * 10 + 5 })),
  onCellValueChanged: ({ data }) => keep(data.boat, data.price),
  onSelectionChanged: ({ api }) => keep("Selected", api.getSelectedRows().map((it) => it.boat)),
  onSortChanged: ({ api }) => keep("First", api.getDisplayedRowAtIndex(0).data.boat),
});

new EditorView({
  parent: editor,
  doc: Array.from({ length: 400 }, (_, it) => `let a${it} = ${it};`).join("\n"),
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ "aria-label": "Code" }),
    EditorView.theme({ "&": { height: "150px" } }),
    EditorView.updateListener.of(({ docChanged, state }) => docChanged && keep("Code", state.doc.toString())),
  ],
});
