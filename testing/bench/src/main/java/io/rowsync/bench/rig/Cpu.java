package io.rowsync.bench.rig;

/** CPU seconds of each server process. */
public record Cpu(double database, double broker, double worker, double elasticsearch) {
  /** All but Elasticsearch, whose work no pipeline can avoid. */
  public double pipeline() {
    return database + broker + worker;
  }

  public Cpu since(Cpu start) {
    return new Cpu(
        database - start.database,
        broker - start.broker,
        worker - start.worker,
        elasticsearch - start.elasticsearch);
  }
}
