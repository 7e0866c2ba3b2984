package io.rowsync.cli.verify;

import java.nio.ByteBuffer;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;

/**
 * A document as a scan saw it, in the database or in the index.
 *
 * @param writer the number of the writer whose row gave it, or {@link #INDEX}
 * @param key that row's
 * @param bytes the size of its JSON; 0 for a row that gives no document
 */
record Sighting(String id, String routing, long hash, int bytes, int writer, String key)
    implements Spill.Item {
  static final int INDEX = -1;

  boolean isDocument() {
    return bytes > 0;
  }

  boolean matches(Sighting other) {
    return hash == other.hash && routing.equals(other.routing);
  }

  /** Equal for two sightings of one id that match. */
  long checksum() {
    long place = Fingerprint.text(id);
    return Fingerprint.mix(
        routing.isEmpty() ? place : Fingerprint.mix(place, Fingerprint.text(routing)), hash);
  }

  @Override
  public void writeTo(WriteBuffer out) {
    Spill.putText(out, id);
    Spill.putText(out, routing);
    out.putLong(hash).putVarInt(bytes).putVarInt(writer - INDEX);
    Spill.putText(out, key.equals(id) ? "" : key);
  }

  static Sighting read(ByteBuffer in) {
    String id = Spill.text(in);
    String routing = Spill.text(in);
    long hash = in.getLong();
    int bytes = DataUtils.readVarInt(in);
    int writer = DataUtils.readVarInt(in) + INDEX;
    String key = Spill.text(in);
    return new Sighting(id, routing, hash, bytes, writer, key.isEmpty() ? id : key);
  }
}
