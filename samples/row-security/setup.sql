DROP SCHEMA IF EXISTS ladle_row_security CASCADE;
CREATE SCHEMA ladle_row_security;
SET search_path = ladle_row_security;

CREATE TABLE orders (id integer PRIMARY KEY, region text, updatedate timestamp);
INSERT INTO orders
SELECT day, CASE WHEN day <= 6 THEN 'north' ELSE 'south' END, make_date(2024, 1, day)
FROM generate_series(1, 10) day;
ALTER TABLE orders ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY north ON orders USING (region = 'north');

CREATE VIEW visible_orders AS TABLE orders;

-- No policy binds a superuser. For one, the view reads as a role that cannot log in.
DO $$
BEGIN
  IF NOT row_security_active('orders') THEN
    IF to_regrole('ladle_clerk') IS NULL THEN
      CREATE ROLE ladle_clerk;
    END IF;
    GRANT SELECT ON orders TO ladle_clerk;
    ALTER VIEW visible_orders OWNER TO ladle_clerk;
  END IF;
END $$;

CREATE TABLE north_orders (LIKE orders INCLUDING ALL);
CREATE INDEX ON north_orders (updatedate);

RESET search_path;
