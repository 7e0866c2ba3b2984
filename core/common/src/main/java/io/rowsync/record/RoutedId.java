package io.rowsync.record;

import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The key of a document that lives on the shard of another value than its id. */
public final class RoutedId {
  public static final String ID = "id";
  public static final String ROUTING = "routing";
  public static final Schema SCHEMA =
      SchemaBuilder.struct()
          .name("io.rowsync.RoutedId")
          .field(ID, Schema.STRING_SCHEMA)
          .field(ROUTING, Schema.STRING_SCHEMA)
          .build();

  private RoutedId() {}

  /** The schema of a record's {@link #key}. */
  public static Schema keySchema(String routing) {
    return routing.isEmpty() ? Schema.STRING_SCHEMA : SCHEMA;
  }

  /** A record's key: the id alone if the routing is empty. */
  public static Object key(String id, String routing) {
    return routing.isEmpty() ? id : of(id, routing);
  }

  public static Struct of(String id, String routing) {
    return new Struct(SCHEMA).put(ID, id).put(ROUTING, routing);
  }
}
