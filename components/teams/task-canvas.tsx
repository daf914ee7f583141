"use client";

import { type EdgeChangeset, type NodeChangeset, type NodeProps, Panel, useReactFlow } from "@xyflow/react";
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

function KeepInView({ places }: { places: Places }): ReactNode {
  const { fitView } = useReactFlow();
  useEffect(() => {
    void fitView(openingView([...places.keys()].map((id) => ({ id }))));
  }, [places, fitView]);
  return null;
}

type TaskCanvasProps = { sketch: Sketch; onChange: (sketch: Sketch) => void };

/** It lays itself out until someone drags a task. From then on tasks stay where they are, until Auto-layout. */
export default function TaskCanvas({ sketch, onChange }: TaskCanvasProps): ReactNode {
  const { links } = sketch;
  const [dragged, setDragged] = useState<Places | null>(null);
  const [edgeId, setEdgeId] = useState<string>();
  const automatic = useMemo(() => arrange(links.map((link) => ({ ...link, ...CARD }))).places, [links]);
  const nodes = useMemo(
    () => [...automatic].map(([id, place]) => nodeAt(id, "task", dragged?.get(id) ?? place)),
    [automatic, dragged],
  );
  const edges = useMemo(
    () => edgesOf(links).map((edge) => ({ ...edge, selected: edge.id === edgeId })),
    [links, edgeId],
  );
  const chosen = edges.find((edge) => edge.selected);

  function drag(changes: NodeChangeset): void {
    for (const { id, position } of changes.getByType("position")) {
      setDragged((places) => new Map(places ?? automatic).set(id, { ...CARD, x: 0, y: 0, ...position }));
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
      {dragged === null && <KeepInView places={automatic} />}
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
