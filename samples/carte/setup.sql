DROP SCHEMA IF EXISTS ladle_carte CASCADE;
CREATE SCHEMA ladle_carte;

-- Five versions of each of 10,000 customers, some with the same timestamp.
CREATE TABLE ladle_carte.stage AS
SELECT n AS row_id,
       n % 10000 AS customer_id,
       timestamp '2024-01-01' + n % 3 * interval '1 day' AS updated_at
FROM generate_series(1, 50000) n;

CREATE TABLE ladle_carte.in_one_copy (LIKE ladle_carte.stage);
CREATE TABLE ladle_carte.on_two_servers (LIKE ladle_carte.stage, server text);
