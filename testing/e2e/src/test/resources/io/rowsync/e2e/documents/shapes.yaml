# Queries over tables.sql beside what they must give.
#   keys     settings below documents.D
#   gives    the documents by id
#   traces   for a changed row, the keys of the main table that are built again
#   says     words of the line that is logged
#   refused  words of the error
#   only     the servers that have the syntax

- name: expressions and aliases
  keys:
    query: select a.id as _id, concat(a.name,'_x') as name, a.brand_id+10000 as brand from item a where a.id in (1, 4)
  gives: {1: {name: kettle_x, brand: 10001}, 4: {name: vase_x, brand: null}}
  traces: {item WHERE id=2: [2]}

- name: star, and a filter
  keys: {query: SELECT * FROM item WHERE active = 0 OR id = 4}
  gives:
    3: {id: 3, name: rug, brand_id: 2, parent_id: 1, active: 0}
    4: {id: 4, name: vase, brand_id: null, parent_id: null, active: 1}

- name: many to one by columns that are not selected
  keys: {query: "select a.name as _name, b.name as _brand from item a left join brand b on b.id=a.brand_id"}
  gives:
    1: {_name: kettle, _brand: Acme}
    2: {_name: lamp, _brand: Acme}
    3: {_name: rug, _brand: Borel}
    4: {_name: vase, _brand: null}
  traces: {brand WHERE id=1: [1, 2], brand WHERE id=3: []}
  says: brand is polled by stamp

- name: chain of inner joins with a further condition
  keys:
    query: >
      SELECT c.name FROM item i JOIN brand b ON b.id = i.brand_id AND b.name <> 'Borel'
      INNER JOIN country c ON c.code = b.country
  gives: {1: {name: Germany}, 2: {name: Germany}}
  traces: {country WHERE code='de': [1, 2], country WHERE code='fr': [3]}

- name: comma join
  only: [MYSQL, MARIADB]
  keys: {query: "SELECT b.name FROM item i, brand b WHERE i.brand_id = b.id && !i.active"}
  gives: {3: {name: Borel}}
  traces: {brand WHERE id=2: [3]}

- name: joins in parentheses
  keys:
    query: >
      SELECT c.name FROM ((item i LEFT JOIN item p ON p.id = i.parent_id)
      LEFT JOIN (brand b JOIN country c ON c.code = b.country) ON b.id = i.brand_id) WHERE i.id > 2
  gives: {3: {name: France}, 4: {name: null}}
  traces: {country WHERE code='fr': [3]}

- name: self join
  keys: {query: SELECT p.name AS parent FROM item i JOIN item p ON p.id = i.parent_id}
  gives: {2: {parent: kettle}, 3: {parent: kettle}}
  traces: {item WHERE id=1: [1, 2, 3], item WHERE id=2: [2]}

- name: another database
  keys: {query: SELECT s.qty FROM item JOIN OTHER.stock s ON s.item_id = item.id}
  gives: {1: {qty: 7}}
  traces: {OTHER.stock: [1]}

- name: main table in another database
  keys: {query: "SELECT OTHER.stock.qty, name FROM OTHER.stock JOIN item ON id = item_id"}
  gives: {1: {qty: 7, name: kettle}}
  traces: {item: [1]}

- name: grouped subquery as an array
  keys:
    query: >
      select a.id as _id, c.labels from item a left join (select item_id,
      group_concat(label order by id desc separator ';') as labels from tag group by item_id) c
      on c.item_id=a.id
    fields.labels: "array:;"
  gives: {1: {labels: [sale, steel]}, 2: {labels: [new]}, 3: {labels: [sale]}, 4: {labels: null}}
  traces: {tag WHERE id=3: [2]}

- name: grouped subquery joined to a lookup by text
  keys:
    query: >
      SELECT g.n FROM item i JOIN brand b ON b.id = i.brand_id
      JOIN (SELECT country, COUNT(*) n FROM brand GROUP BY 1) g USING (country)
  gives: {1: {n: 2}, 2: {n: 2}, 3: {n: 1}}
  traces: {brand WHERE id=3: [1, 2]}

- name: many to many, grouped by the key
  keys:
    query: >
      SELECT i.id, GROUP_CONCAT(DISTINCT s.name ORDER BY s.name SEPARATOR "|") shelves FROM item i
      JOIN item_shelf x ON x.item_id = i.id JOIN shelf s USING (shelf_id) GROUP BY i.id
    fields.shelves: array:|
  gives: {1: {id: 1, shelves: [gifts, kitchen]}, 4: {id: 4, shelves: [gifts]}}
  traces: {shelf WHERE shelf_id=1: [1], shelf WHERE shelf_id=2: [1, 4], item_shelf WHERE item_id=4: [4]}

- name: WHERE, GROUP BY, HAVING and ORDER BY
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT i.id AS _id, COUNT(t.id) AS tags FROM item i LEFT JOIN tag t ON t.item_id=i.id
      WHERE i.active=1 GROUP BY _id HAVING tags <> 1 ORDER BY tags
  gives: {1: {tags: 2}, 4: {tags: 0}}
  traces: {tag WHERE id=1: [1]}

- name: DISTINCT over a star
  only: [MYSQL, MARIADB]
  keys: {query: SELECT DISTINCT s.* FROM shelf s NATURAL JOIN (SELECT shelf_id FROM item_shelf) x}
  gives: {1: {shelf_id: 1, name: kitchen}, 2: {shelf_id: 2, name: gifts}}
  traces: {shelf WHERE shelf_id=2: [2]}

- name: subqueries in expressions
  keys:
    query: >
      SELECT JSON_OBJECT('n', (SELECT COUNT(*) FROM tag WHERE item_id = i.id)) AS tags FROM item i
      WHERE EXISTS (SELECT 1 FROM brand b WHERE b.id = i.brand_id)
      AND id IN (SELECT item_id FROM item_shelf)
  gives: {1: {tags: {n: 2}}}
  traces: {tag WHERE id=3: [2], brand WHERE id=2: [3], item_shelf WHERE item_id=4: [4]}

- name: a table that nothing links
  keys: {query: SELECT (SELECT MAX(stars) FROM vote) AS best FROM item WHERE id = 1}
  gives: {1: {best: 5}}
  says: vote is followed by the sweep alone

- name: WITH that is joined
  keys:
    query: >
      WITH counts AS (SELECT item_id, COUNT(*) n FROM tag GROUP BY item_id)
      SELECT c.n FROM item i JOIN counts c ON c.item_id = i.id
  gives: {1: {n: 2}, 2: {n: 1}, 3: {n: 1}}
  traces: {tag WHERE id=4: [3]}

- name: WITH that is used twice
  keys:
    query: >
      WITH counts AS (SELECT item_id, COUNT(*) n FROM tag GROUP BY item_id)
      SELECT c.n, p.n AS parent FROM item i JOIN counts c ON c.item_id = i.id
      JOIN counts p ON p.item_id = i.parent_id
  gives: {2: {n: 1, parent: 2}, 3: {n: 1, parent: 2}}
  traces: {tag WHERE id=1: [1, 2, 3]}

- name: WITH as the main table, hiding a table's name
  keys:
    query: >
      WITH item AS (SELECT id AS k, brand_id FROM item WHERE active = 1)
      SELECT b.name FROM item JOIN brand b ON b.id = brand_id
  gives: {1: {name: Acme}, 2: {name: Acme}}
  traces: {brand WHERE id=1: [1, 2], item WHERE id=4: [4]}

- name: subquery as the main table
  keys: {query: "SELECT * FROM (SELECT i.id, b.name FROM item i JOIN brand b ON b.id = i.brand_id) t WHERE name > 'B'"}
  gives: {3: {id: 3, name: Borel}}
  traces: {brand WHERE id=2: [3]}

- name: recursion that the server ends early
  only: [MARIADB]
  keys:
    query: >
      WITH RECURSIVE n AS (SELECT 1 AS id UNION ALL SELECT id + 1 FROM n WHERE id < 1500)
      SELECT id AS _id FROM n WHERE id > 1498
  refused: max_recursive_iterations

- name: recursive WITH
  keys:
    query: >
      WITH RECURSIVE tree (id, depth) AS (SELECT id, 0 FROM item WHERE parent_id IS NULL
      UNION ALL SELECT c.id, depth + 1 FROM item c JOIN tree ON tree.id = c.parent_id)
      SELECT depth FROM item JOIN tree USING (id)
  gives: {1: {depth: 0}, 2: {depth: 1}, 3: {depth: 1}, 4: {depth: 0}}
  says: item is followed by the sweep alone

- name: LATERAL
  only: [MYSQL, POSTGRESQL]
  keys:
    query: >
      SELECT x.label FROM item i,
      LATERAL (SELECT label FROM tag WHERE item_id = i.id ORDER BY id DESC LIMIT 1) x WHERE i.id < 3
  gives: {1: {label: sale}, 2: {label: new}}
  traces: {tag WHERE id=1: [1]}

# Ids

- name: computed id
  keys: {query: "select concat(a.id,'_',b.name) as _id, a.name from item a join brand b on b.id=a.brand_id"}
  gives: {1_Acme: {name: kettle}, 2_Acme: {name: lamp}, 3_Borel: {name: rug}}

- name: several documents for one row
  keys: {query: SELECT label FROM item i JOIN tag t ON t.item_id = i.id WHERE i.id = 1, id: "name, label"}
  gives: {"kettle:steel": {label: steel}, "kettle:sale": {label: sale}}

- name: composite key
  keys: {query: SELECT a FROM pair}
  gives: {"1:23": {a: "1"}, "12:3": {a: "12"}, 'x\:y:z': {a: "x:y"}, 'x:y\:z': {a: x}, ':\\': {a: ""}}

- name: binary key
  keys: {query: SELECT id FROM token}
  gives: {00ff: {id: AP8=}, 275c: {id: J1w=}}

- name: empty id
  keys: {query: SELECT code AS _id FROM token}
  gives: {∅: {}, 'it''s \': {}}

- name: child of a join field
  keys:
    query: SELECT item_id, label FROM tag WHERE id = 3
    fields.item_id: skip
    join.field: kin
    join.name: tag
    join.parent: item_id
    join.parent.name: item
  gives: {"tag:3": {label: new, kin: {name: tag, parent: "2"}}}

# Field rules

- name: object and geo point
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT details, CONCAT(lat, ',', lon) AS location, POINT(lon, lat) AS spot, facts FROM place
    fields.Details: object
    fields.location: geo_point
  gives:
    1:
      details: {floor: 2}
      location: 31.20000,121.50000
      spot: {type: Point, coordinates: [121.5, 31.2]}
      facts: {city: 上海, n: [1, 2]}
    2: {details: not json, location: null, spot: null, facts: null}

- name: JSON built in a subquery
  keys:
    query: >
      SELECT g.tags FROM item i JOIN (SELECT item_id, JSON_ARRAYAGG(JSON_OBJECT('l', label)) tags
      FROM tag GROUP BY item_id) g ON g.item_id = i.id WHERE i.id = 2
  gives: {2: {tags: [{l: new}]}}

- name: columns of one name, skipped
  only: [MYSQL, MARIADB]
  keys: {query: SELECT * FROM shelf s JOIN item_shelf x ON x.shelf_id = s.shelf_id AND x.item_id = 4, fields.shelf_id: skip}
  gives: {2: {name: gifts, item_id: 4}}

# Syntax

- name: quoted, Chinese and keyword names
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT 表.`名 称` AS 名, `a``b`, final, number, 编号 "no?", 1 AS 'x :y' FROM `商品` 表
  gives: {1: {名: 水蜜桃, a`b: 2, final: 3, number: 4, "no?": 1, "x :y": 1}}

- name: strings
  only: [MYSQL, MARIADB]
  keys:
    query: |
      SELECT "a""b" a, "x\"y's" b, 'it''s' c, 'a\'b' d, 'c\\' e, '\\\'' f, '; -- # /* :p ? {d} into' g,
        'one


      two\n' h, name LIKE 'k\_%' i, 'q""' j FROM item WHERE id = 1
  gives:
    1: {a: a"b, b: x"y's, c: it's, d: a'b, e: c\, f: \', g: "; -- # /* :p ? {d} into", h: "one\n\n\ntwo\n", i: 0, j: q""}
  says: item is polled

- name: comments, blank lines and a semicolon
  only: [MYSQL, MARIADB]
  keys:
    query: |
      -- it's first
      /* why? */ SELECT /*+ NO_ICP(item) */ name, # not :this


      id--1 AS next, id
      /
      2 AS half --
      FROM item WHERE id = 1; -- done
  gives: {1: {name: kettle, next: 2, half: 0.5000}}
  says: item is polled

- name: operators
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT id DIV 2 a, id MOD 2 b, MOD(id, 2) c, id XOR 0 d, parent_id <=> NULL e,
      DATE '2024-02-28' + INTERVAL id DAY f, CAST(id AS UNSIGNED) g, CONVERT(name USING utf8mb4) h,
      TRIM(LEADING 'r' FROM name) i, IF(name REGEXP '^r', 'y', 'n') j FROM item FORCE INDEX (PRIMARY)
      WHERE name COLLATE utf8mb4_bin = 'RUG' AND id = 1 || id = 3
  gives: {3: {a: 1, b: 1, c: 1, d: 1, e: 0, f: "2024-03-02", g: 3, h: rug, i: ug, j: "y"}}
  says: item is polled

- name: JSON arrows
  only: [MYSQL]
  keys: {query: "SELECT facts->>'$.city' city, facts->\"$.n\" n FROM place WHERE facts->>'$.n[0]' = 1"}
  gives: {1: {city: 上海, n: [1, 2]}}

- name: JSON_TABLE
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT SUM(x.n) total FROM place p, JSON_TABLE(p.facts, '$.n[*]' COLUMNS (n INT PATH '$')) x GROUP BY p.id
  gives: {1: {total: 3}}

- name: syntax that only the server knows
  only: [MYSQL, MARIADB]
  keys: {query: SELECT id AS _id FROM item WHERE name SOUNDS LIKE 'lump'}
  gives: {2: {}}
  says: parser cannot read it from "SOUNDS LIKE 'lump'"

# Followed by the sweep alone

- name: a cast that changes a parameter is no link
  keys:
    query: SELECT id FROM brand WHERE id = 2
    nested: origin
    nested.origin.query: SELECT code FROM country WHERE name = CAST(:name AS CHAR(2))
  gives: {2: {id: 2, origin: []}}
  says: country is followed by the sweep alone

- name: view
  keys: {query: "SELECT name, id FROM live_item", id: id}
  gives: {1: {name: kettle, id: 1}, 2: {name: lamp, id: 2}, 4: {name: vase, id: 4}}
  says: live_item has no primary key

- name: UNION
  keys:
    query: SELECT CONCAT('b', id) _id, name FROM brand UNION ALL SELECT code, name FROM country ORDER BY name
  gives: {b1: {name: Acme}, b2: {name: Borel}, b3: {name: Cobalt}, de: {name: Germany}, fr: {name: France}}
  says: UNION

- name: window function
  keys: {query: "SELECT id, RANK() OVER (ORDER BY name DESC) place FROM item"}
  gives: {1: {id: 1, place: 4}, 2: {id: 2, place: 3}, 3: {id: 3, place: 2}, 4: {id: 4, place: 1}}

- name: window function inside a call
  keys: {query: "SELECT id, JSON_OBJECT('n', SUM(1) OVER ()) j FROM brand", fields.id: skip}
  gives: {1: {j: {n: 3}}, 2: {j: {n: 3}}, 3: {j: {n: 3}}}

- name: LIMIT
  keys: {query: SELECT id FROM item ORDER BY name DESC LIMIT 3}
  gives: {2: {id: 2}, 3: {id: 3}, 4: {id: 4}}

- name: grouped by another column
  keys:
    query: SELECT label _id, COUNT(*) n FROM tag GROUP BY label
    nested: items
    nested.items.query: SELECT item_id FROM tag WHERE label = :_id
  gives:
    sale: {n: 2, items: [{item_id: 1}, {item_id: 3}]}
    new: {n: 1, items: [{item_id: 2}]}
    steel: {n: 1, items: [{item_id: 1}]}

- name: RIGHT JOIN
  keys: {query: "SELECT b.id _id, COUNT(i.id) n FROM item i RIGHT JOIN brand b ON b.id = i.brand_id GROUP BY b.id"}
  gives: {1: {n: 2}, 2: {n: 1}, 3: {n: 0}}

# Logstash

- name: Logstash statement with formatted dates and a lookup
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT t.id as id,t.`title` as NAME,DATE_FORMAT( t.edited, '%Y-%m-%d %H:%i:%s' ) as lastTime
      FROM post as t WHERE DATE_FORMAT(t.edited,'%Y-%m-%d %H:%i:%s') >=
      DATE_FORMAT(:sql_last_value,'%Y-%m-%d %H:%i:%s') order by t.edited asc
    nested: replies
    nested.replies.query: SELECT body FROM reply as t WHERE post_id = :id
  gives:
    1: {id: 1, NAME: 香甜, lastTime: "2022-08-12 14:42:17", replies: [{body: "yes"}, {body: "no"}]}
    2: {id: 2, NAME: draft, lastTime: "2022-08-12 15:17:36", replies: []}
  says: post is polled by edited
  traces: {reply WHERE id=2: [1]}

- name: Logstash statement with an upper bound and paging
  keys:
    query: >
      SELECT title FROM post WHERE (DATE(edited) > :sql_last_value AND edited < NOW())
      AND sent < NOW() ORDER BY edited LIMIT :size OFFSET :offset
  gives: {1: {title: 香甜}}
  says: post is polled by edited

- name: Logstash statement that is paged with FETCH
  only: [MARIADB, POSTGRESQL]
  keys:
    query: SELECT id FROM post WHERE edited > :sql_last_value ORDER BY edited FETCH FIRST 1 ROWS ONLY
  gives: {1: {id: 1}, 2: {id: 2}}
  says: post is polled by edited

- name: Logstash statement over two tables
  keys:
    query: >
      SELECT title FROM post p WHERE p.id > 1 AND (p.edited > :sql_last_value
      OR p.id IN (SELECT post_id FROM reply WHERE stamp > :sql_last_value))
  gives: {2: {title: draft}}
  says: post is polled by edited. shop.reply is polled by stamp

- name: Logstash statement whose subquery also filters
  keys:
    query: >
      SELECT title FROM post p WHERE p.id IN
      (SELECT post_id FROM reply WHERE body = 'yes' AND stamp > :sql_last_value)
  gives: {1: {title: 香甜}}
  says: reply is polled by stamp

- name: Logstash statement that is paged from outside
  keys:
    query: >
      SELECT id, title FROM (SELECT id, title, edited FROM post WHERE edited > :sql_last_value) t
      ORDER BY edited LIMIT 1
  gives: {1: {id: 1, title: 香甜}, 2: {id: 2, title: draft}}
  says: post is polled by edited

# Time zones

- name: instants are UTC, and functions see the server's zone
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT sent, edited, DATE_FORMAT(sent, '%H') hour, COALESCE(sent, sent) either,
      TIMESTAMPDIFF(HOUR, UTC_TIMESTAMP(), NOW()) ahead FROM post WHERE id = 1
    nested: same
    nested.same.single: true
    nested.same.query: SELECT MAX(sent) sent FROM post WHERE sent = :sent
  gives:
    1:
      sent: "2022-08-11T23:00:00.120Z"
      edited: "2022-08-12T14:42:17"
      hour: "08"
      either: "2022-08-11T23:00:00.120Z"
      ahead: 9
      same: {sent: "2022-08-11T23:00:00.120Z"}

- name: TIMESTAMP as the key
  keys: {query: SELECT at FROM reading}
  gives:
    "2025-01-01 00:00:00": {at: "2025-01-01T00:00:00Z"}
    "2025-01-01 01:00:00": {at: "2025-01-01T01:00:00Z"}
    "2025-01-01 02:00:00": {at: "2025-01-01T02:00:00Z"}

# Nested queries

- name: arrays, an object, and a second level
  keys:
    query: SELECT id FROM item
    nested: tags, brand
    nested.tags.query: SELECT label FROM tag WHERE item_id = :id ORDER BY label
    nested.tags.nested: votes
    nested.tags.nested.votes.query: SELECT stars FROM vote WHERE :id = tag_id
    nested.brand.query: SELECT name FROM brand WHERE id = :brand_id
    nested.brand.single: true
  gives:
    1: {id: 1, tags: [{label: sale, votes: []}, {label: steel, votes: [{stars: 5}, {stars: 3}]}], brand: {name: Acme}}
    2: {id: 2, tags: [{label: new, votes: [{stars: 4}]}], brand: {name: Acme}}
    3: {id: 3, tags: [{label: sale, votes: []}], brand: {name: Borel}}
    4: {id: 4, tags: [], brand: null}
  traces: {vote WHERE id=3: [2], tag WHERE id=4: [3], brand WHERE id=1: [1, 2]}

- name: nested through a link table
  keys:
    query: SELECT id FROM item WHERE id IN (1, 4)
    nested: shelves
    nested.shelves.query: >
      SELECT s.name AS item_id FROM shelf s JOIN item_shelf x USING (shelf_id) WHERE x.item_id = :id ORDER BY 1
  gives: {1: {id: 1, shelves: [{item_id: gifts}, {item_id: kitchen}]}, 4: {id: 4, shelves: [{item_id: gifts}]}}
  traces: {shelf WHERE shelf_id=1: [1]}

- name: link by text that differs in case
  keys:
    query: SELECT country FROM brand
    nested: land
    nested.land.query: SELECT name FROM country WHERE code = :country
    nested.land.single: true
  gives:
    1: {country: DE, land: {name: Germany}}
    2: {country: fr, land: {name: France}}
    3: {country: de, land: {name: Germany}}
  traces: {country WHERE code='de': [1, 3]}

- name: link by bytes and by text with quotes
  keys:
    query: SELECT 1 one FROM token
    nested: uses
    nested.uses.query: SELECT id FROM token_use WHERE token = :id AND code = :code
  gives: {00ff: {one: 1, uses: [{id: 2}]}, 275c: {one: 1, uses: [{id: 1}]}}

- name: NULL parameter
  keys:
    query: SELECT id FROM item WHERE id IN (1, 2)
    nested: siblings
    nested.siblings.query: SELECT id, :id + 1, :id AS of_id FROM item WHERE parent_id <=> :parent_id AND id <> :id
  gives:
    1: {id: 1, siblings: [{id: 4, ":id + 1": 2, of_id: 1}]}
    2: {id: 2, siblings: [{id: 3, ":id + 1": 3, of_id: 2}]}

- name: LIMIT for each parent
  keys:
    query: SELECT id FROM item WHERE id < 3
    nested: newest
    nested.newest.query: SELECT label FROM tag WHERE item_id = :id ORDER BY id DESC LIMIT 1
  gives: {1: {id: 1, newest: [{label: sale}]}, 2: {id: 2, newest: [{label: new}]}}
  traces: {tag WHERE id=1: [1]}

- name: totals and groups for each parent
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM brand
    nested: total, json, states
    nested.total.query: SELECT COUNT(*) n FROM item WHERE brand_id = :id
    nested.total.single: true
    nested.json.query: SELECT JSON_ARRAY(COUNT(*)) n FROM item WHERE brand_id = :id
    nested.states.query: SELECT parent_id, COUNT(*) n FROM item WHERE brand_id = :id GROUP BY parent_id
  gives:
    1: {id: 1, total: {n: 2}, json: [{n: [2]}], states: [{parent_id: null, n: 1}, {parent_id: 1, n: 1}]}
    2: {id: 2, total: {n: 1}, json: [{n: [1]}], states: [{parent_id: 1, n: 1}]}
    3: {id: 3, total: {n: 0}, json: [{n: [0]}], states: []}

- name: totals inside calls that have keywords
  keys:
    query: SELECT id FROM brand
    nested: first, last
    nested.first.query: SELECT TRIM(LEADING 'k' FROM MIN(name)) n FROM item WHERE brand_id = :id
    nested.last.query: SELECT SUBSTRING(MAX(name) FROM 2) n FROM item WHERE brand_id = :id
  gives:
    1: {id: 1, first: [{n: ettle}], last: [{n: amp}]}
    2: {id: 2, first: [{n: rug}], last: [{n: ug}]}
    3: {id: 3, first: [{n: null}], last: [{n: null}]}

- name: total inside CONVERT
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM brand
    nested: sum
    nested.sum.query: SELECT CONVERT(SUM(id), SIGNED) n FROM item WHERE brand_id = :id
  gives: {1: {id: 1, sum: [{n: 3}]}, 2: {id: 2, sum: [{n: 3}]}, 3: {id: 3, sum: [{n: null}]}}

- name: total before MEMBER OF
  only: [MYSQL]
  keys:
    query: SELECT id FROM brand
    nested: two
    nested.two.query: SELECT COUNT(*) MEMBER OF ('[2]') AS n FROM item WHERE brand_id = :id
  gives: {1: {id: 1, two: [{n: 1}]}, 2: {id: 2, two: [{n: 0}]}, 3: {id: 3, two: [{n: 0}]}}

- name: TRIM that names no character
  keys: {query: SELECT TRIM(LEADING FROM name) n FROM item WHERE id = 1}
  gives: {1: {n: kettle}}

- name: grouped subquery and WITH in nested queries
  keys:
    query: SELECT id FROM item WHERE id < 3
    nested: all, first
    nested.all.query: >
      SELECT g.stars FROM tag t LEFT JOIN (SELECT tag_id, SUM(stars) stars FROM vote GROUP BY tag_id) g
      ON g.tag_id = t.id WHERE t.item_id = :id
    nested.first.query: >
      WITH g AS (SELECT tag_id, SUM(stars) stars FROM vote GROUP BY tag_id)
      SELECT g.stars FROM tag t LEFT JOIN g ON g.tag_id = t.id WHERE t.item_id = :id ORDER BY label LIMIT 2
  gives:
    1: {id: 1, all: [{stars: 8}, {stars: null}], first: [{stars: null}, {stars: 8}]}
    2: {id: 2, all: [{stars: 4}], first: [{stars: 4}]}
  traces: {vote WHERE id=3: [2]}

- name: nested UNION and unparsed query keep their order
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM item WHERE id < 3
    nested: words, tags
    nested.words.query: >
      SELECT label w FROM tag WHERE item_id = :id UNION SELECT name FROM item WHERE id = :id ORDER BY w DESC
    nested.tags.query: SELECT label FROM tag WHERE item_id = :id AND label SOUNDS LIKE label ORDER BY id DESC
  gives:
    1: {id: 1, words: [{w: steel}, {w: sale}, {w: kettle}], tags: [{label: sale}, {label: steel}]}
    2: {id: 2, words: [{w: new}, {w: lamp}], tags: [{label: new}]}
  traces: {tag WHERE id=3: [2]}

# Refusals

- {name: DELETE, keys: {query: DELETE FROM item}, refused: exactly one SELECT}
- {name: DELETE after WITH, keys: {query: WITH x AS (SELECT 1) DELETE FROM item}, refused: exactly one SELECT}
- {name: two statements, keys: {query: SELECT * FROM item; DELETE FROM item}, refused: exactly one SELECT}
- {name: locking read, keys: {query: SELECT * FROM item LOCK IN SHARE MODE}, refused: must only read}
- {name: INTO, keys: {query: SELECT id INTO @x FROM item}, refused: Remove its INTO}
- {name: SQL in a comment, only: [MYSQL, MARIADB], keys: {query: "SELECT id /*! , name */ FROM item"}, refused: inside a /*! comment}
- {name: open quote, keys: {query: "SELECT 'id FROM item"}, refused: "' that is never closed"}
- {name: stray parenthesis, keys: {query: SELECT id FROM item) x JOIN (SELECT 1}, refused: do not pair up}
- {name: syntax error, only: [MYSQL, MARIADB], keys: {query: SELECT id FORM item}, refused: error in your SQL syntax}
- {name: unknown table, keys: {query: SELECT * FROM itme}, refused: Did you mean}
- {name: unknown column, keys: {query: SELECT nmae FROM item}, refused: Did you mean}
- {name: parameter of the main query, keys: {query: SELECT * FROM item WHERE id = :id}, refused: ":id has no value"}
- {name: question mark, keys: {query: "SELECT * FROM item WHERE id = ?"}, refused: Name parameters}
- {name: columns of one name, keys: {query: SELECT * FROM item i JOIN brand b ON b.id = brand_id}, refused: Two fields are called id}
- {name: two rows for one id, keys: {query: SELECT label FROM item i JOIN tag ON item_id = i.id}, refused: nested}
- {name: NULL id, keys: {query: SELECT brand_id * id AS _id FROM item}, refused: NULL id}
- {name: NULL id in a UNION, keys: {query: SELECT NULL _id UNION SELECT 1}, refused: NULL in _id}
- {name: view without an id, keys: {query: SELECT * FROM live_item}, refused: List the columns that make its id}
- {name: rule for no column, keys: {query: SELECT name FROM item, fields.nmae: skip}, refused: has no column nmae}
- {name: unknown rule, keys: {query: SELECT name FROM item, fields.name: array}, refused: is no rule}
- {name: unlisted nested query, keys: {query: SELECT 1, nested.tags.query: SELECT 1}, refused: Not a setting}
- {name: missing file, keys: {query.file: missing.sql}, refused: Cannot read missing.sql}
- name: unknown parameter
  keys: {query: SELECT id FROM item, nested: t, nested.t.query: SELECT * FROM tag WHERE item_id = :item}
  refused: has no column item
- name: several rows for an object
  keys: {query: SELECT id FROM item, nested: t, nested.t.single: true, nested.t.query: SELECT * FROM tag WHERE item_id = :id}
  refused: is single but gave 2 rows

- name: Logstash condition under a NOT
  keys:
    query: SELECT id FROM post WHERE NOT (id = 1 OR edited <= :sql_last_value)
  gives: {2: {id: 2}}
  says: post is polled by edited

- name: Logstash statement that is paged in a subquery
  keys:
    query: >
      SELECT id FROM (SELECT id FROM (SELECT id FROM post WHERE edited > :sql_last_value) fresh
      LIMIT 1) page
    id: id
  gives: {1: {id: 1}, 2: {id: 2}}

- name: condition after MEMBER OF
  only: [MYSQL]
  keys:
    query: SELECT id FROM brand
    nested: found
    nested.found.query: SELECT id FROM brand WHERE id = :id AND id MEMBER OF ('[1]') OR id = 3 ORDER BY id
  gives:
    1: {id: 1, found: [{id: 1}, {id: 3}]}
    2: {id: 2, found: [{id: 3}]}
    3: {id: 3, found: [{id: 3}]}

- name: Logstash condition after MEMBER OF
  only: [MYSQL]
  keys:
    query: SELECT id FROM post WHERE id MEMBER OF ('[2]') AND edited > :sql_last_value
  refused: MEMBER OF

- name: Logstash condition after MEMBER OF in parentheses
  only: [MYSQL]
  keys:
    query: SELECT id FROM post WHERE (id MEMBER OF ('[2]')) AND edited > :sql_last_value
  gives: {2: {id: 2}}
  says: post is polled by edited

- name: ROWNUM counts across all rows
  only: [MARIADB]
  keys:
    query: SELECT id, ROWNUM() > 0 AS counted FROM brand
  gives: {1: {id: 1, counted: 1}, 2: {id: 2, counted: 1}, 3: {id: 3, counted: 1}}
  says: sweep alone

# Conditions that the parser misreads

- name: conditions after an INTERVAL of a column
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM post WHERE edited > :sql_last_value - INTERVAL id DAY AND id = 1
    nested: found
    nested.found.query: >
      SELECT id FROM post WHERE id = :id AND edited < edited + INTERVAL id DAY OR id = 2
  gives: {1: {id: 1, found: [{id: 1}, {id: 2}]}}

- name: NOT after two ampersands
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM post WHERE NOT (edited <= :sql_last_value) && NOT (id = 1)
  gives: {2: {id: 2}}

- name: CONVERT to a type
  only: [MYSQL, MARIADB]
  keys:
    query: >
      SELECT CONVERT(SUBSTR(COUNT(*), 1, 1), SIGNED) n FROM post p JOIN reply ON post_id = p.id
      WHERE CONVERT(edited, DATE) > CONVERT(:sql_last_value, DATE) GROUP BY p.id
  gives: {1: {n: 2}}
  says: post is polled by edited

- name: condition after a test of MEMBER OF
  only: [MYSQL]
  keys:
    query: SELECT id FROM post WHERE id MEMBER OF ('[2]') IS TRUE AND edited > :sql_last_value
  refused: MEMBER OF

# What stays of a Logstash statement

- name: Logstash condition under two NOTs
  keys:
    query: SELECT id FROM post WHERE NOT (NOT (id = 2 AND edited > :sql_last_value))
  gives: {2: {id: 2}}

- name: Logstash condition inside another expression
  keys:
    query: SELECT id FROM post WHERE (id = 2 AND edited > :sql_last_value) IS TRUE
  refused: only AND, OR and NOT

- name: Logstash condition in a subquery for one value
  keys:
    query: >
      SELECT (SELECT body FROM reply WHERE post_id = p.id AND stamp > :sql_last_value
      ORDER BY id DESC LIMIT 1) newest FROM post p
  gives: {1: {newest: "no"}, 2: {newest: null}}

- name: Logstash statement that is paged in a joined WITH
  keys:
    query: >
      WITH fresh AS (SELECT id FROM item WHERE stamp > :sql_last_value),
      page AS (SELECT id FROM fresh LIMIT 1)
      SELECT t.label FROM tag t JOIN page ON page.id = t.item_id WHERE t.id > 2
  gives: {3: {label: new}, 4: {label: sale}}
  traces: {item WHERE id=2: [3]}

- name: Logstash statement that is a paged UNION
  keys:
    query: >
      SELECT id _id FROM post WHERE edited > :sql_last_value UNION SELECT id + 2 FROM post
      LIMIT :size OFFSET :offset
  gives: {1: {}, 2: {}, 3: {}, 4: {}}

# Groups

- name: GROUP BY a label that two tables have as a column
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT b.id, COUNT(*) n FROM item i JOIN brand b ON b.id = i.active GROUP BY id
    id: id
  gives: {1: {id: 1, n: 3}}

- name: GROUP BY a subquery's column that is named like the key
  only: [MARIADB]
  keys:
    query: SELECT i.id, COUNT(*) n FROM item i JOIN (SELECT 1 id) x GROUP BY x.id
    id: n
    fields.id: skip
  gives: {4: {n: 4}}

- name: GROUP BY a number after a star
  only: [MARIADB]
  keys:
    query: SELECT x.*, i.id, COUNT(*) _id FROM item i JOIN (SELECT 1 a, 2 b) x GROUP BY 2
    fields.id: skip
  gives: {4: {a: 1, b: 2}}

- name: aggregate of the main query inside a subquery
  keys:
    query: SELECT 1 _id, (SELECT b.name FROM brand b WHERE b.id = MAX(i.brand_id)) AS name FROM item i
  gives: {1: {name: Borel}}

- name: nested GROUP BY in parentheses
  keys:
    query: SELECT id FROM item WHERE id < 3
    nested: tags
    nested.tags.query: SELECT label FROM tag WHERE item_id = :id GROUP BY (label)
  gives: {1: {id: 1, tags: [{label: sale}, {label: steel}]}, 2: {id: 2, tags: [{label: new}]}}

- name: nested ROLLUP
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM item WHERE id = 2
    nested: tags
    nested.tags.query: SELECT label, COUNT(*) n FROM tag WHERE item_id = :id GROUP BY label WITH ROLLUP
  gives: {2: {id: 2, tags: [{label: new, n: 1}, {label: null, n: 1}]}}

- name: nested query in parentheses keeps its order
  only: [MYSQL, MARIADB]
  keys:
    query: SELECT id FROM item WHERE id = 1
    nested: inside, outside
    nested.inside.query: (SELECT id FROM tag WHERE item_id = :id ORDER BY id DESC LIMIT 3) LIMIT 2
    nested.outside.query: (SELECT id FROM tag t WHERE item_id = :id) ORDER BY t.label
  gives: {1: {id: 1, inside: [{id: 2}, {id: 1}], outside: [{id: 2}, {id: 1}]}}

- name: nested RIGHT JOIN keeps the groups that it does not meet
  keys:
    query: SELECT id FROM item WHERE id = 2
    nested: tags
    nested.tags.query: >
      SELECT x.n FROM OTHER.stock s
      RIGHT JOIN (SELECT item_id, COUNT(*) n FROM tag GROUP BY item_id) x ON x.item_id = s.item_id
      JOIN item i ON i.id = x.item_id WHERE i.id = :id
  gives: {2: {id: 2, tags: [{n: 1}]}}

# Equalities that do not confine a table

- name: joined subquery with a LIMIT
  keys:
    query: >
      SELECT i.id FROM item i JOIN (SELECT item_id FROM tag ORDER BY label LIMIT 1) x ON x.item_id = i.id
  gives: {2: {id: 2}}
  says: tag is followed by the sweep alone

- name: joined window over all rows
  keys:
    query: >
      SELECT x.n FROM item i JOIN (SELECT item_id, RANK() OVER (ORDER BY label) n FROM tag) x
      ON x.item_id = i.id WHERE i.id = 2
  gives: {2: {n: 1}}
  says: tag is followed by the sweep alone

- name: joined window that is partitioned by the join column
  keys:
    query: >
      SELECT x.label FROM item i JOIN (SELECT item_id, label, RANK() OVER w n FROM tag
      WINDOW w AS (PARTITION BY item_id ORDER BY label)) x ON x.item_id = i.id AND x.n = 1 WHERE i.id = 1
  gives: {1: {label: sale}}
  traces: {tag WHERE id=1: [1]}

- name: outer join whose ON comes after another join
  keys:
    query: >
      SELECT i.id FROM item i JOIN tag t ON t.id > 3 LEFT JOIN shelf s JOIN item_shelf l
      ON l.shelf_id = s.shelf_id ON l.item_id = i.id AND l.shelf_id = t.id WHERE i.id = 2
  gives: {2: {id: 2}}
  says: tag is followed by the sweep alone

- name: NOT IN is traced, but for its NULLs
  keys:
    query: SELECT id FROM item WHERE id NOT IN (SELECT item_id FROM tag)
  gives: {4: {id: 4}}
  traces: {tag WHERE id=3: [2]}
  says: What a NULL does to a NOT IN
