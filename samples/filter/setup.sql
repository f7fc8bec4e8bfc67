DROP SCHEMA IF EXISTS ladle_filter CASCADE;
CREATE SCHEMA ladle_filter;

-- STAGE_ROW_ID counts rows as they arrive. QUELL_TS is the time of the delivery at its source.
CREATE TABLE ladle_filter.stage (
  STAGE_ROW_ID integer PRIMARY KEY,
  GRUPPEN_KEY  varchar(20),
  KEY1         varchar(20),
  QUELL_TS     timestamp,
  REMARK       varchar(40)
);

INSERT INTO ladle_filter.stage VALUES
  (1, 'north', 'A', '2024-01-01 06:00', 'first delivery'),
  (2, 'north', 'B', '2024-01-01 06:00', 'first delivery'),
  (3, 'south', 'C', '2024-01-01 06:00', 'first delivery'),
  (4, 'south', 'D', '2024-01-01 06:00', 'first delivery'),
  (5, 'north', 'A', '2024-01-03 06:00', 'third delivery'),
  (6, 'north', 'A', '2024-01-03 06:00', 'third delivery, sent again'),
  (7, 'north', 'E', '2024-01-03 06:00', 'third delivery'),
  (8, 'north', 'B', '2024-01-02 06:00', 'second delivery, late'),
  (9, 'south', 'C', '2024-01-02 06:00', 'second delivery, late');

CREATE TABLE ladle_filter.by_key (LIKE ladle_filter.stage);
CREATE TABLE ladle_filter.by_full_delivery (LIKE ladle_filter.stage);
CREATE TABLE ladle_filter.by_group (LIKE ladle_filter.stage);
