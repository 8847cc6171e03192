// The most accurate config: a linear head on the top four layers of a frozen ModernBERT-base.
import 'parts/frozen_modernbert.libsonnet'
