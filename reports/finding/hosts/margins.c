// Each buffer lies between margins of a filler, which a stray load reads and a stray store changes.
typedef struct {
  const char *name;
  size_t before, size, after;
  unsigned char filler, *bytes;
} Guarded;

static Handle upload_guarded(Guarded *buffer, const void *data) {
  size_t whole = buffer->before + buffer->size + buffer->after;
  buffer->bytes = memset(malloc(whole), buffer->filler, whole);
  memcpy(buffer->bytes + buffer->before, data, buffer->size);
  return upload(buffer->bytes, whole);
}

static void download_guarded(Handle handle, const Guarded *buffer, void *data) {
  size_t whole = buffer->before + buffer->size + buffer->after;
  download(handle, buffer->bytes, whole);
  memcpy(data, buffer->bytes + buffer->before, buffer->size);
  for (size_t i = 0; i < whole; i++) {
    if (buffer->bytes[i] == buffer->filler || (i >= buffer->before && i < buffer->before + buffer->size)) continue;
    printf("WRONG %s: a store to byte %ld, outside its %zu bytes\n", buffer->name, (long)i - (long)buffer->before,
           buffer->size);
    wrong++;
    return;
  }
}
