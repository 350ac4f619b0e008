"""The columns of a Parquet file, which has no titles or totals to look past."""

from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from core.data.limits import check_bytes, check_shape
from core.data.reading.body import Body
from core.data.reading.names import unique_names
from core.data.reading.remarks import quoted
from core.data.table import ReadOptions
from core.errors import InputError

_UNPACKED = "Unpacked, this Parquet file"


def read_parquet(data: bytes, options: ReadOptions) -> Body:
    import pyarrow.parquet as pq

    try:
        about = pq.read_metadata(pa.BufferReader(data))
        check_shape(about.num_rows, about.num_columns)
        check_bytes(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)), _UNPACKED)
        fields = list(about.schema.to_arrow_schema())
        flat = [field.name for field in fields if _is_flat(field.type)]
        # Repeated text stays packed until its size is known.
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=flat).read(list(dict.fromkeys(flat)))
        check_bytes(sum(_unpacked_size(chunk) for column in table.columns for chunk in column.chunks), _UNPACKED)
        table.validate(full=True)
        columns = [_plain(column) for column in table.columns]
        names, notes = unique_names(table.column_names)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, KeyError) as problem:
        raise InputError("This Parquet file is cut off or damaged. Export or download it again.") from problem
    if not table.num_rows or not columns:
        raise InputError("This Parquet file has no rows of numbers, dates or text. Export it again with its data.")
    if others := [field.name for field in fields if not _is_flat(field.type)]:
        notes.append(f"Skipped {quoted(others)}: lists, records and raw bytes cannot be split on.")
    read_as = replace(options, encoding=None, separator=None, header_row=None, sheet=None)
    return Body(dict(zip(names, columns, strict=True)), read_as, notes)


def _is_flat(kind: pa.DataType) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return kind in (pa.string(), pa.large_string(), pa.string_view(), pa.null()) or (
        pa.types.is_decimal(kind) or pa.types.is_primitive(kind)
    )


def _unpacked_size(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type):
        return chunk.nbytes
    return pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Floats and dates as they are. The rest is text that reads back exactly, as a CSV file's would."""
    kind = column.type
    if pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return column.cast(pa.float64())
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        return column.cast(pa.timestamp("us"), safe=False)
    return column.cast(pa.string())
