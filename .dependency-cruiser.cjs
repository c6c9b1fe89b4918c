// The layers of src/, from the top. Each may import only those below it.
const topLevel = "[^/]+\\.ts$";
const layers = [
  ["cli/"],
  ["api/", "adapters/"],
  [topLevel],
  ["service/"],
  ["delivery/"],
  ["egress/", "store/"],
  ["signing/", "telemetry/"],
  ["model/"],
];
const under = (parts) => `^src/(${parts.join("|")})`;
const forbid = (name, from, to) => ({ name, severity: "error", from, to });

const upwards = layers.slice(1).map((layer, index) => {
  // The top level mounts the API and the adapters, under a rule of its own.
  const above = layer.includes(topLevel) ? layers[0] : layers.slice(0, index + 1).flat();
  return forbid("layers-point-down", { path: under(layer) }, { path: under(above) });
});

module.exports = {
  forbidden: [
    ...upwards,
    forbid("every-folder-has-a-layer", { path: "^src/" }, { path: "^src/", pathNot: under(layers.flat()) }),
    forbid(
      "api-is-loaded-lazily",
      { path: under([topLevel]) },
      { path: "^src/api/", dynamic: false, dependencyTypesNot: ["type-only", "type-import"] },
    ),
    forbid("edges-do-not-touch-the-store", { path: under(["api/", "adapters/"]) }, { path: "^src/store/" }),
    forbid(
      "egress-and-store-stay-apart",
      { path: "^src/(egress|store)/" },
      { path: "^src/(egress|store)/", pathNot: "^src/$1/" },
    ),
    forbid(
      "verifier-loads-only-crypto",
      { path: "^src/signing/" },
      { reachable: true, pathNot: "^(src/(signing|model)/|(node:)?crypto$)" },
    ),
    forbid("no-cycles", {}, { circular: true, viaOnly: { dependencyTypesNot: ["dynamic-import"] } }),
    forbid(
      "no-development-packages",
      { path: "^src/" },
      { dependencyTypes: ["npm-dev", "npm-no-pkg"], pathNot: "@types/" },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: "node_modules" },
    enhancedResolveOptions: { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default"] },
  },
};
