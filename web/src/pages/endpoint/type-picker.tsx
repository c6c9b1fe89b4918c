import { type ReactNode, useState } from "react";
import { useCatalog } from "../../api/lookups.ts";
import type { App } from "../../api/types.ts";
import { Segments } from "../../ui/button.tsx";
import { Check, Input } from "../../ui/fields.tsx";
import { Loaded } from "../../ui/states.tsx";
import { ALERT_TYPES } from "./alert-types.ts";

const MODES = ["All events", "Chosen events"] as const;

/** Fills the form's `eventTypes` from the catalog, and from names or patterns that it lacks. */
export function TypePicker({ app, chosen }: { app: App; chosen: string[] | null }): ReactNode {
  const catalog = useCatalog();
  const [mode, setMode] = useState(MODES[chosen ? 1 : 0]);
  const [search, setSearch] = useState("");
  return (
    <div className="stack tight">
      <span className="label">Event types</span>
      <Segments label="Event types" options={MODES} value={mode} onChange={setMode} />
      {mode === "Chosen events" && <input type="hidden" name="choosesTypes" />}
      {mode === "Chosen events" && (
        <Loaded query={catalog}>
          {(all) => {
            const offered = { tenant: all, alerts: ALERT_TYPES, source: [] }[app.kind];
            const types = offered.filter(({ name, archived }) => !archived || chosen?.includes(name));
            const others = chosen?.filter((name) => !types.some((type) => type.name === name)) ?? [];
            return (
              <>
                {types.length > 8 && (
                  <input
                    className="input"
                    aria-label="Find an event type"
                    placeholder="Find an event type"
                    onChange={(event) => setSearch(event.target.value.trim().toLowerCase())}
                  />
                )}
                {types.length > 0 && (
                  <fieldset className="choices" aria-label="From the catalog">
                    {types.map(({ name, description }) => (
                      <div key={name} hidden={!name.toLowerCase().includes(search)}>
                        <Check
                          name="eventTypes"
                          value={name}
                          defaultChecked={chosen?.includes(name)}
                          label={<code>{name}</code>}
                          hint={description}
                        />
                      </div>
                    ))}
                  </fieldset>
                )}
                <Input
                  name="eventTypes"
                  label={types.length > 0 ? "Other names or patterns" : "Names or patterns"}
                  placeholder="invoice.*, order.shipped"
                  defaultValue={others.join(", ")}
                />
              </>
            );
          }}
        </Loaded>
      )}
    </div>
  );
}
