export const TRUST_ANNOTATIONS = "io.modelcontextprotocol/trust-annotations";
export const ACTION_METADATA = "io.modelcontextprotocol/action-metadata";
export const OBSOLETE_FIDES = "io.modelcontextprotocol/ifc-fides";
export const PATH_LABELS = "com.github.ifc/labels";
export const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";

export const FIDES_SCHEME = "ifc.fides.v1";
export const DATA_CLASS_SCHEME = "data-class.v1";
export const LINEAGE_SCHEME = "lineage.derivation.v1";
