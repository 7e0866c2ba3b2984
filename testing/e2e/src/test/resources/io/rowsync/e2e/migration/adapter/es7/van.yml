esMapping:
  _index: shop.depot
  _id: _id
  relations:
    depot_van:
      name: van
      parent: depot_id
  sql: "select concat('van_', v.id) as _id, v.depot_id, v.id as van_id, v.bought from van v"
  skips:
    - depot_id
