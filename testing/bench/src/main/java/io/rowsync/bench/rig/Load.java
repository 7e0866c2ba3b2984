package io.rowsync.bench.rig;

/** What it took to fill an index. */
public record Load(long documents, double seconds, Cpu cpu) {
  public double rate() {
    return documents / seconds;
  }
}
