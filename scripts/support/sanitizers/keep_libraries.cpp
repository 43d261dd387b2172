// Linked into sanitized programs. The leak checker runs at exit, and could not tell whose code an
// address was in if the host MPI had unloaded its plug-ins.
extern "C" [[gnu::visibility("default")]] int dlclose(void* /*library*/) {
  return 0;
}
