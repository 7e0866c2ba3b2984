package io.rowsync.documents.build;

/**
 * One built document.
 *
 * @param key the main table's key, by which the document can be built again
 * @param routing empty unless the document is routed
 * @param rowHash 0 unless the builder's {@link Digester} is inline
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy per row would cost.
public record Document(String key, String id, String routing, byte[] json, int rowHash) {}
