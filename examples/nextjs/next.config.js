export default {
  // Hookwright finds its dashboard and its SQLite thread as files beside its own code, so it must stay out of the bundle.
  serverExternalPackages: ["hookwright"],
};
