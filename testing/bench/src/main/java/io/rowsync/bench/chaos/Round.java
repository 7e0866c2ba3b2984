package io.rowsync.bench.chaos;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/** Faults that overlap. No server is hit twice. */
record Round(List<Fault> faults, List<DataFault> dataFaults) {
  @Override
  public String toString() {
    return Stream.concat(faults.stream(), dataFaults.stream())
        .map(Object::toString)
        .collect(joining(", "));
  }
}
