"use client";

import { type EdgeChangeset, type Node, type NodeChangeset, type NodeProps, Panel, useReactFlow } from "@xyflow/react";
import { Network, Unlink } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { Button } from "@/components/ui/button";
import { arrange, CARD, type Place } from "./arrange";
import { Canvas, edgesOf, Handles, nodeAt, openingView } from "./canvas";
import { nameOf, type Sketch, setDependency } from "./sketch";
import { TaskCard } from "./task-card";

type Places = ReadonlyMap<string, Place>;

function TaskNode({ id }: NodeProps): ReactNode {
  return (
    <>
      <TaskCard taskKey={id} />
      <Handles connectable />
    </>
  );
}

const nodeTypes = { task: TaskNode };

function KeepInView({ nodes }: { nodes: Node[] }): ReactNode {
  const { fitView } = useReactFlow();
  useEffect(() => {
    void fitView(openingView(nodes));
  }, [nodes, fitView]);
  return null;
}

const NEW_TASK_GAP = 16;

/** Tasks that have a place keep it. New ones go under them all, where they cover none. */
function keepPlaces(dragged: Places, automatic: Places): Places {
  const places = new Map<string, Place>();
  let lowest = [...dragged.values()].reduce((one, other) => (other.y > one.y ? other : one));
  for (const id of automatic.keys()) {
    if (!dragged.has(id)) {
      lowest = { ...lowest, y: lowest.y + CARD.height + NEW_TASK_GAP };
    }
    places.set(id, dragged.get(id) ?? lowest);
  }
  return places;
}

type TaskCanvasProps = { sketch: Sketch; onChange: (sketch: Sketch) => void };

/** It lays itself out until someone drags a task. From then on tasks stay where they are, until Auto-layout. */
export default function TaskCanvas({ sketch, onChange }: TaskCanvasProps): ReactNode {
  const { links } = sketch;
  const [dragged, setDragged] = useState<Places | null>(null);
  const [edgeId, setEdgeId] = useState<string>();
  const automatic = useMemo(() => arrange(links.map((link) => ({ ...link, ...CARD }))).places, [links]);
  const places = useMemo(() => (dragged ? keepPlaces(dragged, automatic) : automatic), [automatic, dragged]);
  const nodes = useMemo(() => [...places].map(([id, place]) => nodeAt(id, "task", place)), [places]);
  const edges = useMemo(
    () => edgesOf(links).map((edge) => ({ ...edge, selected: edge.id === edgeId })),
    [links, edgeId],
  );
  const chosen = edges.find((edge) => edge.selected);

  function drag(changes: NodeChangeset): void {
    for (const { id, position } of changes.getByType("position")) {
      setDragged(new Map(places).set(id, { ...CARD, x: 0, y: 0, ...position }));
    }
  }

  function choose(changes: EdgeChangeset): void {
    const selections = changes.getByType("select");
    if (selections.length > 0) {
      setEdgeId(selections.find(({ selected }) => selected)?.id);
    }
  }

  return (
    <Canvas
      aria-label="Task graph"
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgesFocusable={false}
      onNodesChange={drag}
      onEdgesChange={choose}
      isValidConnection={({ source, target }) => source !== target}
      onConnect={(connection) => onChange(setDependency(sketch, connection, true))}
      onEdgesDelete={() => chosen && onChange(setDependency(sketch, chosen, false))}
    >
      {dragged === null && <KeepInView nodes={nodes} />}
      <Panel position="top-right" className="m-2! flex gap-2">
        {chosen && (
          <Button
            size="sm"
            title={`${nameOf(sketch, chosen.target)} depends on ${nameOf(sketch, chosen.source)}`}
            onClick={() => onChange(setDependency(sketch, chosen, false))}
          >
            <Unlink />
            Remove dependency
          </Button>
        )}
        <Button size="sm" onClick={() => setDragged(null)}>
          <Network />
          Auto-layout
        </Button>
      </Panel>
    </Canvas>
  );
}
