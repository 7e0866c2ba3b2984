package io.rowsync.cli.verify;

import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.WriteBuffer;

/** An id on which the database and the index have disagreed, and what has been seen of it since. */
final class Suspect implements Spill.Item {
  static final long NOT_SEEN = 0;

  /** A row of one writer's main table. */
  record Row(int writer, String key) {}

  private final String id;

  /** The rows that have given the id, and whether each is among those to be compared. */
  final Map<Row, Boolean> rows = new LinkedHashMap<>();

  /** Where to look for it in the index. */
  final Set<String> routings = new LinkedHashSet<>();

  int bytes;

  /** Stands for the versions that the index had at the last look. */
  long stamp = NOT_SEEN;

  /** How often something else has written it between two looks. */
  int rewrites;

  /** Whether it had a copy that no known row gave, and so another row may have taken it over. */
  boolean wasExtra;

  /** How many differences have been reported for it. */
  int reported;

  int repairs;

  /** The version of a delete that a repair has lost to. */
  long deletedAt;

  Suspect(String id) {
    this.id = id;
  }

  @Override
  public String id() {
    return id;
  }

  void add(Sighting sighting, boolean isCompared) {
    routings.add(sighting.routing());
    bytes = Math.max(bytes, sighting.bytes());
    if (sighting.writer() != Sighting.INDEX) {
      rows.putIfAbsent(new Row(sighting.writer(), sighting.key()), isCompared);
    }
  }

  @Override
  public void writeTo(WriteBuffer out) {
    Spill.putText(out, id);
    out.putVarInt(rows.size());
    rows.forEach(
        (row, isCompared) -> {
          out.putVarInt(row.writer());
          Spill.putText(out, row.key());
          out.put((byte) (isCompared ? 1 : 0));
        });
    out.putVarInt(routings.size());
    routings.forEach(routing -> Spill.putText(out, routing));
    out.putVarInt(bytes).putLong(stamp).putVarInt(rewrites).put((byte) (wasExtra ? 1 : 0));
    out.putVarInt(reported).putVarInt(repairs).putVarLong(deletedAt);
  }

  static Suspect read(ByteBuffer in) {
    Suspect suspect = new Suspect(Spill.text(in));
    for (int left = DataUtils.readVarInt(in); left > 0; left--) {
      suspect.rows.put(new Row(DataUtils.readVarInt(in), Spill.text(in)), in.get() == 1);
    }
    for (int left = DataUtils.readVarInt(in); left > 0; left--) {
      suspect.routings.add(Spill.text(in));
    }
    suspect.bytes = DataUtils.readVarInt(in);
    suspect.stamp = in.getLong();
    suspect.rewrites = DataUtils.readVarInt(in);
    suspect.wasExtra = in.get() == 1;
    suspect.reported = DataUtils.readVarInt(in);
    suspect.repairs = DataUtils.readVarInt(in);
    suspect.deletedAt = DataUtils.readVarLong(in);
    return suspect;
  }
}
