SELECT t.id AS id, t.`name` AS name, t.price, t.picked_by AS pickedBy,
  DATE_FORMAT(t.changed_at, '%Y-%m-%d %H:%i:%s') AS changedAt
FROM tea AS t
WHERE DATE_FORMAT(t.changed_at, '%Y-%m-%d %H:%i:%s') >= DATE_FORMAT(:sql_last_value, '%Y-%m-%d %H:%i:%s')
ORDER BY t.changed_at ASC
