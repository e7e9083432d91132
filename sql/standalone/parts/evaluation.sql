select cast(n as bigint) as "rows", accuracy, baseline_accuracy, log_loss, roc_auc, macro_f1 from {{ ref("evaluate/summary") }} as summary
