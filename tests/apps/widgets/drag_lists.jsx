// Two lists in the library that the address names, as in ?library=dragula&across. `order()` gives their cards.
import { draggable, dropTargetForElements } from "@atlaskit/pragmatic-drag-and-drop/element/adapter";
import { attachClosestEdge, extractClosestEdge } from "@atlaskit/pragmatic-drag-and-drop-hitbox/closest-edge";
import { closestCenter, DndContext } from "@dnd-kit/core";
import { arrayMove, SortableContext, useSortable } from "@dnd-kit/sortable";
import { animations, dragAndDrop } from "@formkit/drag-and-drop";
import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { Sortable as ShopifySortable } from "@shopify/draggable";
import html5sortable from "html5sortable/dist/html5sortable.es.js";
import Muuri from "muuri";
import { useState } from "react";
import { createRoot } from "react-dom/client";
import Sortable from "sortablejs";

const query = new URLSearchParams(location.search);
const across = query.has("across");
const board = document.getElementById("board");
const start = [
  ["Ash", "Birch", "Cedar", "Elm"],
  ["Fir", "Oak"],
];
document.body.classList.toggle("across", across);

const cardsOf = (names) => names.map((name) => `<div class="card"><span>${name}</span></div>`).join("");

function plainLists() {
  board.innerHTML = start.map((names) => `<div class="list">${cardsOf(names)}</div>`).join("");
  const lists = [...board.children];
  window.order = () => lists.map((list) => [...list.children].map((card) => card.textContent));
  return lists;
}

function useLists() {
  const [lists, setLists] = useState(start);
  window.order = () => lists;
  function move(name, to, index) {
    const rest = lists.map((names) => names.filter((other) => other !== name));
    setLists(rest.with(to, rest[to].toSpliced(index, 0, name)));
  }
  return { lists, setLists, move };
}

function KitCard({ name }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id: name });
  const style = { transition, transform: transform && `translate(${transform.x}px, ${transform.y}px)` };
  return (
    <div className="card" ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {name}
    </div>
  );
}

function KitBoard() {
  const { lists, setLists, move } = useLists();
  const listOf = ({ id }) => lists.findIndex((names) => names.includes(id));
  function changeList({ active, over }) {
    if (over && listOf(over) !== listOf(active))
      move(active.id, listOf(over), lists[listOf(over)].indexOf(over.id));
  }
  function reorder({ active, over }) {
    const names = lists[listOf(active)];
    setLists(lists.with(listOf(active), arrayMove(names, names.indexOf(active.id), names.indexOf(over.id))));
  }
  return (
    <DndContext collisionDetection={closestCenter} onDragOver={changeList} onDragEnd={reorder}>
      {["left", "right"].map((id, at) => (
        <div className="list" key={id}>
          <SortableContext items={lists[at]}>
            {lists[at].map((name) => (
              <KitCard key={name} name={name} />
            ))}
          </SortableContext>
        </div>
      ))}
    </DndContext>
  );
}

function PangeaBoard() {
  const { lists, move } = useLists();
  const card = (name, index) => (
    <Draggable key={name} draggableId={name} index={index}>
      {(given) => (
        <div className="card" ref={given.innerRef} {...given.draggableProps} {...given.dragHandleProps}>
          {name}
        </div>
      )}
    </Draggable>
  );
  return (
    <DragDropContext
      onDragEnd={({ draggableId, destination: to }) => to && move(draggableId, +to.droppableId, to.index)}
    >
      {["0", "1"].map((id) => (
        <Droppable key={id} droppableId={id} direction={across ? "horizontal" : "vertical"}>
          {(given) => (
            <div className="list" ref={given.innerRef} {...given.droppableProps}>
              {lists[id].map(card)}
              {given.placeholder}
            </div>
          )}
        </Droppable>
      ))}
    </DragDropContext>
  );
}

const sortableJs = (options) => () =>
  plainLists().map((list) => Sortable.create(list, { group: "all", animation: 150, ...options }));

const libraries = {
  "dnd-kit": () => createRoot(board).render(<KitBoard />),
  pangea: () => createRoot(board).render(<PangeaBoard />),
  sortablejs: sortableJs({}),
  "sortablejs-pointer": sortableJs({ forceFallback: true, delay: 200 }),
  dragula: () => window.dragula(plainLists(), { direction: across ? "horizontal" : "vertical" }),
  "jquery-ui": () => window.$(plainLists()).sortable({ connectWith: ".list" }),
  shopify: () =>
    new ShopifySortable(plainLists(), { draggable: ".card", mirror: { constrainDimensions: true } }),
  html5sortable: () =>
    html5sortable(plainLists(), {
      acceptFrom: ".list",
      forcePlaceholderSize: true,
      orientation: across ? "horizontal" : "vertical",
    }),
  pragmatic() {
    const allowedEdges = across ? ["left", "right"] : ["top", "bottom"];
    for (const element of plainLists().flatMap((list) => [...list.children])) {
      draggable({ element });
      dropTargetForElements({
        element,
        getData: ({ input }) => attachClosestEdge({}, { element, input, allowedEdges }),
        onDrop: ({ self, source }) =>
          element[extractClosestEdge(self.data) === allowedEdges[0] ? "before" : "after"](source.element),
      });
    }
  },
  formkit() {
    const lists = plainLists();
    const values = [...start];
    const cards = new Map([...board.querySelectorAll(".card")].map((card) => [card.textContent, card]));
    window.order = () => values;
    lists.forEach((parent, at) => {
      function setValues(names) {
        values[at] = names;
        parent.replaceChildren(...names.map((name) => cards.get(name)));
      }
      dragAndDrop({
        parent,
        getValues: () => values[at],
        setValues,
        config: { group: "all", plugins: [animations()] },
      });
    });
  },
  muuri() {
    const lists = plainLists();
    for (const card of board.querySelectorAll(".card")) card.style.position = "absolute";
    const grids = lists.map((list) => new Muuri(list, { dragEnabled: true, dragSort: () => grids }));
    window.order = () => grids.map((grid) => grid.getItems().map((item) => item.getElement().textContent));
  },
};
libraries[query.get("library")]();
