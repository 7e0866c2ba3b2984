# What only PostgreSQL has, in the form of shapes.yaml.

# Syntax
- name: folded and quoted names
  keys:
    query: SELECT M."Id", M.ID, "Say ""hi""", I.Name AS Title, 1 AS "Kept", final FROM "Mixed" M, Item I, 商品 WHERE I.ID = M."Id"
    nested: tags
    nested.tags.query: SELECT Label FROM Tag WHERE Item_Id = :Id AND :id = 'lower'
  gives: {1: {Id: 1, id: lower, Say "hi": hi, title: kettle, Kept: 1, final: 3, tags: [{label: steel}, {label: sale}]}}
  traces: {item WHERE id=1: [1], tag WHERE id=1: [1]}
- name: strings and comments of PostgreSQL
  keys:
    query: |
      /* one /* inside */ it's :p */ SELECT 'a\' a, E'b\'\\\n' b, $$c'$x$ -- :p ?$$ c, $x$d$$$x$ d, --no space'
        '"' || 'e' e, 5 # 1 f, 'one
      two' g FROM item WHERE id = 1;
  gives: {1: {a: a\, b: "b'\\\n", c: "c'$x$ -- :p ?", d: d$$, e: '"e', f: 4, g: "one\ntwo"}}
  says: item is polled
- name: casts and slices beside parameters
  keys:
    query: SELECT id::text, ns[1:1] AS head, ns[:2] AS two FROM sample WHERE id = 1
    nested: tags
    nested.tags.query: SELECT label::text, (ARRAY[id, :item_id])[2:2] AS n FROM tag WHERE item_id=:item_id::int
  gives: {1: {id: "1", head: [1], two: [1, 3], tags: [{label: steel, n: [1]}, {label: sale, n: [1]}]}}
  traces: {tag WHERE id=2: [1]}
- name: operators of jsonb and arrays
  keys:
    query: >
      SELECT j->'k' k, j #>> '{k,1}' a, '?' q FROM sample WHERE j ? 'k' AND j ?| ARRAY['k'] AND ns && ARRAY[3]
    nested: items
    nested.items.query: SELECT name FROM item WHERE id = ANY(:ns) AND :j::jsonb ? 'k' AND name::text ILIKE '%'
  gives: {1: {k: [1, a], a: a, q: "?", items: [{name: kettle}, {name: rug}]}}
  says: sample is followed by the sweep alone, because it has no tracking column
- name: operators that touch their operands
  keys:
    query: SELECT ns FROM sample WHERE j@>'{"k":[1]}' AND ns<@ns AND 'a'::tsvector@@to_tsquery('simple','a')
    nested: items
    nested.items.query: SELECT name FROM item WHERE :ns@>ARRAY[id::int] AND id>-1*/**/1
  gives: {1: {ns: [1, 3], items: [{name: kettle}, {name: rug}]}}
- name: operators that the parser would split
  keys:
    query: |
      SELECT id AS _id, j #- '{k,0}' AS j FROM sample WHERE item_name::text ~~ 'K%'
  gives: {1: {j: {k: [a]}}}
  says: parser would change it
- name: arrays with bounds, braces and dimensions
  keys:
    query: >
      SELECT '[0:1]={1,2}'::int[] a, ARRAY['{', NULL, ''] b, '{}'::int[] c, ARRAY[7] d,
      to_jsonb(ARRAY[ns, ns]) grid FROM sample WHERE id = 1
  gives: {1: {a: [1, 2], b: ["{", null, ""], c: [], d: [7], grid: [[1, 3], [1, 3]]}}
- name: syntax that only PostgreSQL knows
  keys:
    query: SELECT id AS _id FROM sample WHERE j @? '$.k'
    nested: tags
    nested.tags.query: SELECT label FROM tag WHERE item_id = :_id AND '[1]'::jsonb @? '$[0]' ORDER BY id DESC
  gives: {1: {tags: [{label: sale}, {label: steel}]}}
  says: parser cannot read it
- name: aggregates of PostgreSQL
  keys:
    query: >
      SELECT array_agg(t.label ORDER BY t.id) labels, count(*) FILTER (WHERE t.label = 'sale') sales
      FROM item i JOIN tag t ON t.item_id = i.id WHERE i.id < 3 GROUP BY i.id
    nested: all, groups
    nested.all.query: SELECT json_agg(label ORDER BY id) l, bool_and(id > 1) late FROM tag WHERE item_id = :id
    nested.groups.query: SELECT json_agg(id) ids, label FROM tag WHERE item_id = :id GROUP BY label
  gives:
    1: {labels: [steel, sale], sales: 1, all: [{l: [steel, sale], late: false}], groups: [{ids: [2], label: sale}, {ids: [1], label: steel}]}
    2: {labels: [new], sales: 0, all: [{l: [new], late: true}], groups: [{ids: [3], label: new}]}
  traces: {tag WHERE id=3: [2]}
- name: DISTINCT ON
  keys:
    query: SELECT DISTINCT ON (item_id) id, label FROM tag ORDER BY item_id, id DESC
    nested: same
    nested.same.query: SELECT DISTINCT ON (label) id FROM tag WHERE label = :label
  gives:
    2: {id: 2, label: sale, same: [{id: 2}]}
    3: {id: 3, label: new, same: [{id: 3}]}
    4: {id: 4, label: sale, same: [{id: 2}]}
  says: DISTINCT ON
- name: FULL JOIN
  keys: {query: "SELECT concat(i.id, '-', b.id) _id FROM item i FULL JOIN brand b ON b.id = i.brand_id"}
  gives: {1-1: {}, 2-1: {}, 3-2: {}, 4-: {}, "-3": {}}
- name: a function in FROM
  keys: {query: "SELECT sum(n) total FROM sample s, unnest(s.ns) n GROUP BY s.id"}
  gives: {1: {total: 4}}
- name: Logstash statement for PostgreSQL
  keys: {query: "SELECT title FROM post WHERE edited > :sql_last_value::timestamp AND edited < now() ORDER BY edited"}
  gives: {1: {title: 香甜}, 2: {title: draft}}
  says: post is polled by edited

# Parameters and zones
- name: each type as a parameter
  keys:
    query: SELECT id FROM sample
    nested: same
    nested.same.query: >
      SELECT id FROM sample WHERE big = :big AND f = :f AND flag = :flag AND day = :day AND dt = :dt AND ts = :ts
      AND c = :c AND e = :e AND u = :u AND j = :j AND bin = :bin AND ns = :ns AND tss = :tss
  gives: {1: {id: 1, same: [{id: 1}]}, 2: {id: 2, same: []}}
- name: a link between types that cannot be joined
  keys:
    query: SELECT id FROM note
    nested: samples
    nested.samples.query: SELECT id FROM sample WHERE u = :sample_u
  gives: {1: {id: 1, samples: [{id: 1}]}}
  says: sample is followed by the sweep alone, because it is linked to the main table by no chain
- name: instants are UTC, and functions see PostgreSQL's zone
  keys: {query: "SELECT sent, edited, to_char(sent, 'HH24') AS hour, sent::date AS day FROM post WHERE id = 1"}
  gives: {1: {sent: "2022-08-11T23:00:00.12Z", edited: "2022-08-12T14:42:17", hour: "08", day: "2022-08-12"}}

# Keys and tracking
- name: partitioned table with an identity
  keys: {query: SELECT item_id FROM event}
  gives: {"1:2024-06-01": {item_id: 1}, "2:2025-06-01": {item_id: 1}, "3:infinity": {item_id: 2}}
  says: event is polled by id for inserts
- name: a time that is named like a tracking column
  keys: {query: SELECT id FROM note}
  gives: {1: {id: 1}}
  says: 'note is polled by updated_at, seldom if the table is large, until you run: CREATE INDEX "note_updated_at_id_idx" ON "public"."note" ("updated_at", "id")'
- {name: enum key, keys: {query: SELECT 1 n FROM by_size}, gives: {small: {n: 1}, medium: {n: 1}, large: {n: 1}}}
- name: uuid key
  keys: {query: SELECT 1 n FROM by_uuid}
  gives:
    00000000-0000-0000-0000-000000000001: {n: 1}
    00000000-0000-0000-0000-000000000002: {n: 1}
    00000000-0000-0000-0000-000000000003: {n: 1}
- name: timestamptz key
  keys: {query: SELECT k FROM by_time}
  gives:
    "-infinity": {k: null}
    "0044-03-15 12:00:00 BC": {k: null}
    "2025-01-01 00:00:00.5": {k: "2025-01-01T00:00:00.5Z"}
    infinity: {k: null}
- name: key of a boolean, a numeric, a padded text and a double
  keys: {query: SELECT c FROM by_many}
  gives: {"false:NaN:x:1e+20": {c: x}, "true:1.50:x:0.1": {c: x}, "true:1.50:y:0.1": {c: "y"}}
- name: key in a collation that is not Java's order
  keys: {query: SELECT k FROM by_word, fields.k: skip}
  gives: {a: {}, B: {}, b: {}, Ä: {}, c: {}, _: {}}
- {name: the unique key that is whole and has no NULL, keys: {query: SELECT b FROM by_unique}, gives: {7: {b: 1}, 8: {b: 1}}}

# Refusals
- {name: table that others inherit from, keys: {query: SELECT * FROM animal}, refused: has no primary key}
- {name: numbered parameter, keys: {query: SELECT * FROM item WHERE id = $1}, refused: Name parameters}
- {name: key lock, keys: {query: SELECT * FROM item FOR KEY SHARE}, refused: must only read}
- {name: syntax error of PostgreSQL, keys: {query: SELECT id FORM item}, refused: syntax error}
- {name: array as an id, keys: {query: SELECT ns _id FROM sample LIMIT 1}, refused: cannot be part of an id}
- name: array of several dimensions
  keys: {query: "SELECT '[0:1][1:2]={{1,2},{3,4}}'::int[] AS grid FROM item"}
  refused: to_jsonb("grid")
- name: a rule for text on an array
  keys: {query: SELECT ns FROM sample, fields.ns: "array:,"}
  refused: ns is an array already
