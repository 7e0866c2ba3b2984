-- A store that closes loses its document.
SELECT city, CONCAT(latitude, ',', longitude) AS location
FROM store
WHERE closed_on IS NULL;
