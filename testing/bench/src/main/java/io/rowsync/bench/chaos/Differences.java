package io.rowsync.bench.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** How the indices differ from the database, one line for each document. */
record Differences(int compared, List<String> missing, List<String> stale, List<String> extra) {
  /** A document as Elasticsearch holds it. An id can be there twice, under different routings. */
  record Indexed(String address, JsonNode source) {}

  static Differences between(Map<String, JsonNode> expected, List<Indexed> indexed) {
    var unseen = new TreeMap<>(expected);
    var stale = new ArrayList<String>();
    var extra = new ArrayList<String>();
    for (Indexed document : indexed) {
      JsonNode wanted = unseen.remove(document.address());
      String found = document.address() + " is " + document.source();
      if (wanted == null) {
        extra.add(found);
      } else if (!wanted.equals(document.source())) {
        stale.add(found + " but should be " + wanted);
      }
    }
    return new Differences(expected.size(), List.copyOf(unseen.keySet()), stale, extra);
  }

  /** The lines, each by the address that it starts with. */
  Map<String, String> byAddress() {
    var lines = new TreeMap<String, String>();
    missing.forEach(address -> lines.put(address, address + " is missing"));
    Stream.concat(stale.stream(), extra.stream())
        .forEach(line -> lines.put(line.substring(0, line.indexOf(" is ")), line));
    return lines;
  }

  boolean isEmpty() {
    return missing.isEmpty() && stale.isEmpty() && extra.isEmpty();
  }
}
