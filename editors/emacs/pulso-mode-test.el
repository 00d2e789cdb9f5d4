;;; pulso-mode-test.el --- Runs a test through Eglot  -*- lexical-binding: t; -*-

;;; Commentary:

;; emacs --batch -L . -l pulso-mode-test.el -f ert-run-tests-batch-and-exit
;; PROJECT names a copy of editors/test-project, and prova-lsp is on PATH.

;;; Code:

(require 'package)
(eval-and-compile (package-initialize))
(require 'eglot)
(require 'ert)
(require 'pulso-mode)

(defun pulso-test-failures ()
  "The messages of the buffer's diagnostics."
  (flymake-start)
  (accept-process-output nil 0.2)
  (mapcar #'flymake-diagnostic-text (flymake-diagnostics)))

(ert-deftest pulso-runs-a-test-as-a-code-action ()
  (find-file (expand-file-name "carrinho.pulso" (getenv "PROJECT")))
  (should (eq major-mode 'pulso-mode))
  (let ((text (buffer-string)))
    (indent-region (point-min) (point-max))
    (should (equal (buffer-string) text)))
  (let ((eglot-sync-connect 60))
    (apply #'eglot--connect (eglot--guess-contact)))
  (search-forward "desconto: 5")
  (let* ((server (eglot-current-server))
         (place (eglot--TextDocumentPositionParams))
         (position (plist-get place :position))
         (actions (jsonrpc-request server :textDocument/codeAction
                                   `(:textDocument ,(plist-get place :textDocument)
                                     :range (:start ,position :end ,position)
                                     :context (:diagnostics []))))
         (run (seq-find (lambda (it) (string-prefix-p "Run" (plist-get it :title))) actions))
         (command (plist-get run :command)))
    (eglot-execute-command server (intern (plist-get command :command))
                           (plist-get command :arguments))
    (with-timeout (60 (ert-fail "no diagnostic came"))
      ;; As ElDoc does.  Emacs 28 leaves what came with an answer unread until more comes.
      (while (not (pulso-test-failures))
        (jsonrpc-request server :textDocument/hover place)))
    (should (string-match-p "expected 25, received 35" (car (pulso-test-failures))))
    (should (string-match-p "\\+ received: 35"
                            (format "%s" (jsonrpc-request server :textDocument/hover place))))
    (eglot-shutdown server nil 60)))

;;; pulso-mode-test.el ends here
