;;; pulso-mode.el --- Pulso, with its tests through Eglot  -*- lexical-binding: t; -*-

;; Version: 0.1.0
;; Package-Requires: ((emacs "28.1") (eglot "1.9"))
;; Keywords: languages
;; SPDX-License-Identifier: MIT

;;; Commentary:

;; A major mode for Pulso.  `M-x eglot' in a Pulso buffer starts prova-lsp;
;; then `M-x eglot-code-actions' on a test offers to run it.  A failure is a
;; Flymake diagnostic, and ElDoc shows its diff.

;;; Code:

(defvar eglot-server-programs)

(defvar pulso-mode-syntax-table
  (let ((table (make-syntax-table)))
    (modify-syntax-entry ?/ ". 124" table)
    (modify-syntax-entry ?* ". 23bn" table)
    (modify-syntax-entry ?\n ">" table)
    (dolist (operator (string-to-list "+-%&|<>=$"))
      (modify-syntax-entry operator "." table))
    table)
  "Comments and operators of Pulso.")

(defconst pulso-font-lock-keywords
  `((,(regexp-opt '("seja" "var" "funcao" "função" "retorne" "se" "senao" "senão" "enquanto"
                    "para" "em" "pare" "continue" "escolha" "tente" "capture")
                  'symbols)
     . font-lock-keyword-face)
    (,(regexp-opt '("verdadeiro" "falso" "nulo" "isto") 'symbols) . font-lock-constant-face)
    ;; These are keywords only where a declaration starts.
    (,(rx line-start (* blank)
          (group (or (seq (? "exporte ") (or "registro" "enum" "tipo"))
                     "importe" "exporte" "teste" "grupo" "antes" "depois" "propriedade" "medida"))
          (+ blank) (any alpha "\"{"))
     1 font-lock-keyword-face)
    (,(rx symbol-start (or "funcao" "função") (+ blank) (group (+ (any alnum "_"))))
     1 font-lock-function-name-face)
    (,(rx "@" (+ (any alnum "_"))) . font-lock-preprocessor-face)
    (,(rx symbol-start upper (* (any alnum "_"))) . font-lock-type-face))
  "Syntax colouring of Pulso.")

(defun pulso-indent-line ()
  "Indent the current line by two spaces for each line that left a bracket open."
  (let* ((state (save-excursion (back-to-indentation) (skip-syntax-forward ")") (syntax-ppss)))
         (levels (length (delete-dups (mapcar #'line-number-at-pos (nth 9 state))))))
    (cond ((nth 8 state) 'noindent)
          ((<= (current-column) (current-indentation)) (indent-line-to (* 2 levels)))
          (t (save-excursion (indent-line-to (* 2 levels)))))))

;;;###autoload
(define-derived-mode pulso-mode prog-mode "Pulso"
  "Major mode for Pulso source files."
  (setq-local comment-start "// ")
  (setq-local indent-tabs-mode nil)
  (setq-local indent-line-function #'pulso-indent-line)
  (setq-local font-lock-defaults '(pulso-font-lock-keywords)))

;;;###autoload
(add-to-list 'auto-mode-alist '("\\.pulso\\'" . pulso-mode))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(pulso-mode "prova-lsp" "--stdio")))

(provide 'pulso-mode)
;;; pulso-mode.el ends here
