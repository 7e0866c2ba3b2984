dataSourceKey: shopDS   # 数据源
outerAdapterKey: search
destination: shop
groupId:
esMapping:
  _index: shop.driver
  _id: _id
  sql: "select d.id as _id, concat(d.name, '!') as _name, d.depot_id, p.city, d.active, d.hired, d.seen, d.notes,
        concat(p.lat, ',', p.lon) as location, s.skills as _skills from driver d
        left join depot p on p.id=d.depot_id
        left join (select driver_id, group_concat(skill order by id desc separator '|') as skills from skill
        group by driver_id) s on s.driver_id=d.id"
  objFields:
    _skills: array:\|
    notes: object
  etlCondition: "where d.hired>='{0}'"
  commitBatch: 1500
